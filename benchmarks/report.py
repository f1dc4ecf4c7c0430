"""Print a benchmark's figures as a Markdown table, and draw them for the docs."""

import sys

from colicast_model.audit.plots import COLOURS, panels
from tests.harness import ROOT


def print_table(headings, rows):
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def save_chart(name, charts):
    """With --chart, draw a panel of bars for each `title: {label: value}` in docs/images."""
    if "--chart" not in sys.argv:
        return
    height = 0.9 + 0.3 * max(map(len, charts.values()))
    figure, axes = panels(1, len(charts), max(4.8 * len(charts), 7.5), height)
    for panel, (title, values) in zip(axes, charts.items(), strict=True):
        is_ours = [label.startswith("Colicast") for label in values]
        colours = [COLOURS[0] if ours or not any(is_ours) else "#b5b5b5" for ours in is_ours]
        bars = panel.barh(list(values), list(values.values()), color=colours)
        panel.bar_label(bars, fmt=lambda x: f"{x:,.0f}" if x >= 100 else f"{x:#.3g}", padding=3)
        panel.set(xticks=[], xlim=(0, 1.2 * max(values.values())))
        panel.set_title(title, fontsize="medium", loc="left")
        panel.spines["bottom"].set_visible(False)
        panel.invert_yaxis()
    figure.savefig(ROOT / "docs" / "images" / f"{name}.png")
