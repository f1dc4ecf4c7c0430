"""The report, and the same audit in a terminal. The clinic is simulated."""

import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import joblib
import numpy as np
import pytest

from benchmarks.audit import clinic
from colicast_model.audit.auditing import Audit, audit
from colicast_model.audit.charts import roc_chart
from colicast_model.audit.comparison import compare
from colicast_model.audit.groups import groups
from colicast_model.audit.report import report
from colicast_model.audit.subject import OddsRatio, Subject
from colicast_model.audit.targets import SURVIVAL
from colicast_service.cli.audit_text import audit_lines

TRAP = '"><img src=x>{{ 7 * 7 }}'
CASES = clinic(0, 200, odds=2)
CASES = replace(CASES, lesion_estimate=1 - CASES.survival, lesion=1 - CASES.lived)
AUDIT = audit(CASES)


class Document(HTMLParser):
    def __init__(self, subject):
        super().__init__()
        self.tags, self.attributes, self.words = [], [], []
        self.feed(report(subject).encode().decode())
        self.text = " ".join(self.words)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.words += data.split()


def full(text):
    """A subject with every part, and `text` wherever a sheet's text can reach."""
    return Subject(
        audit=AUDIT,
        version="new",
        limits="It may not fit other horses.",
        groups=groups(CASES, text, [text] * 150 + ["2025"] * 50),
        comparison=compare("old", CASES.survival**2, CASES, "The old one has seen them."),
        notes=[text],
        sheet=text,
        rows=210,
        skipped=3,
        repeats=7,
        missing={text: 50, "Pain": 0, "Reflux pH": 200},
        odds_ratios=[OddsRatio(text, text, 1.8, (1.3, 2.5))],
        without_own_findings=AUDIT.base_rate,
    )


both_forms = pytest.mark.parametrize(
    "text_of",
    [lambda subject: Document(subject).text, lambda s: " ".join(" ".join(audit_lines(s)).split())],
    ids=["report", "terminal"],
)


@both_forms
def test_the_verdict_comes_before_the_figures_and_no_part_is_left_out(text_of):
    subject = full("Ward")
    text, (low, high) = text_of(subject), AUDIT.calibration.slope_interval
    assert text.index(" ".join(AUDIT.verdict)) < text.index("Brier")
    for part in [
        "200 cases of 200 horses",
        "210 rows: 3 rows with no outcome and 7 repeat examinations",
        f"Calibration slope {AUDIT.calibration.slope:.3f} {low:.3f} to {high:.3f}",
        f"2025 50 {subject.groups[0].metrics.auc:.2f}",
        "different set of horses",
        f"{subject.comparison.verdict} The old one has seen them.",
        "Ward, Ward 1.80 (1.30-2.50)",
        f"{AUDIT.base_rate.brier:.3f} without",
        "referral or closer care",
        " ".join(AUDIT.surgical_lesion.verdict),
    ]:
        assert part in text


def test_the_report_has_its_plots_missing_findings_and_limits():
    document = Document(full("Lactate"))
    for title in ("Calibration", "ROC", "Net benefit"):
        assert document.attributes.count(("aria-label", f"{title} plot")) == 2
    for part in ("Lactate 50 (25%)", "Never recorded: Reflux pH", "may not fit other horses"):
        assert part in document.text


def test_the_roc_plot_for_death_has_the_auc_as_its_area():
    _, xs, ys, _ = roc_chart(AUDIT, SURVIVAL).marks[-1]
    assert abs(np.trapezoid(ys, xs)) == pytest.approx(AUDIT.metrics.auc, abs=0.005)


def test_the_report_loads_nothing_and_a_sheets_text_stays_text():
    document = Document(full(TRAP))
    assert document.tags == Document(full("Ward")).tags
    assert document.text.count(TRAP) == Document(full("Ward")).text.count("Ward")
    assert not {"script", "link", "img"} & set(document.tags)
    assert not {"src", "href"} & dict(document.attributes).keys()
    assert "url(" not in document.text


def test_a_terminal_gets_no_control_character():
    assert all(line.isprintable() for line in audit_lines(full("\x1b[2J\nWard")))


def test_a_file_name_that_is_not_unicode_is_shown():
    assert r"caf\udce9.csv" in Document(replace(full("Ward"), sheet="caf\udce9.csv")).text


@both_forms
def test_grouping_by_name_names_no_horse(text_of):
    names = groups(CASES, "Horse", [f"Bella {row // 2}" for row in range(200)])
    text = text_of(replace(full("Ward"), groups=names))
    assert "Bella" not in text
    assert "100 small groups 200 Too small" in text


@both_forms
def test_a_card_of_the_first_release_is_shown(text_of):
    card = joblib.load(Path(__file__).with_name("format-1") / "initial.joblib")["card"]
    text = text_of(Subject(audit=Audit(**card), version="old", limits=card["limits"]))
    assert "stored without a verdict" in text
    for figures in (card, card["surgical_lesion"]):
        assert f"AUC {figures['metrics']['auc']:.3f}" in text


def test_the_report_needs_no_matplotlib():
    code = "import sys; sys.modules['matplotlib'] = None; import colicast_model.audit.report"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
