"""The look of every plot, and the plot of an assessment. Needs matplotlib."""

from typing import Any

from matplotlib.figure import Figure

from colicast_model.audit.metrics import Assessment

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
GREY = "#777777"


def panels(rows: int, columns: int, width: float, height: float) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_prop_cycle(color=COLOURS)
    return figure, axes


def assessment_figure(result: Assessment) -> Figure:
    figure, (roc, calibration) = panels(1, 2, 9, 4.5)
    for panel in (roc, calibration):
        panel.plot([0, 1], [0, 1], color=GREY, linestyle=":")
    roc.set(xlabel="Share of deaths classed as lived", ylabel="Share of survivors classed as lived")
    if result.roc:
        roc.plot(result.roc.false_positive_rate, result.roc.true_positive_rate)
        roc.set_title(f"ROC: AUC {result.metrics.auc:.3f}")
    else:
        roc.set_title("No ROC: every case had the same outcome")
    calibration.plot(result.calibration.predicted, result.calibration.observed, marker="o")
    calibration.set(
        title=f"Calibration: {result.cases:,} cases",
        xlabel="Estimated chance of survival",
        ylabel="Share that survived",
    )
    return figure
