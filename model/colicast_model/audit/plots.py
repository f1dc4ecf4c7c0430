"""The look of every plot, and the plot of an assessment. Needs matplotlib."""

from typing import Any

from matplotlib.figure import Figure

from colicast_model.audit.charts import calibration_chart, roc_chart
from colicast_model.audit.metrics import Assessment
from colicast_model.audit.targets import SURVIVAL

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
GREY = "#777777"

_LINES: dict[str, dict[str, Any]] = {
    "reference": {"color": GREY, "linestyle": ":"},
    "curve": {"color": COLOURS[0]},
    "dots": {"color": COLOURS[0], "linestyle": "", "marker": "o", "clip_on": False},
}


def panels(rows: int, columns: int, width: float, height: float) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_prop_cycle(color=COLOURS)
    return figure, axes


def assessment_figure(result: Assessment) -> Figure:
    figure, axes = panels(1, 2, 9, 4.5)
    charts = roc_chart(result, SURVIVAL), calibration_chart(result, SURVIVAL)
    for panel, chart in zip(axes, charts, strict=True):
        for kind, xs, ys, label in chart.marks:
            if kind == "band":
                panel.fill(xs, ys, color=COLOURS[0], alpha=0.15, linewidth=0)
            else:
                panel.plot(xs, ys, label=label, **_LINES[kind])
        panel.set(xlabel=chart.x_label, ylabel=chart.y_label, xlim=(0, 1), ylim=chart.y_range)
        panel.set_title(f"{chart.title}: {result.cases:,} cases")
        panel.legend(frameon=False, loc="lower right")
    return figure
