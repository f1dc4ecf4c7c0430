import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from colicast_data.colic.bundled import bundled_cases
from tests.data.tables import CLINIC, text
from tests.harness import COLICAST, ROOT
from tests.horses import as_csv, clinic, named_cases


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "horses.csv").write_text(text(), "utf-8")
    return path


def rows_of(output):
    return list(csv.reader(io.StringIO(output)))


def test_predict_keeps_the_users_rows_and_adds_the_answer(cli, sheet):
    result = cli("predict", sheet, "--explain")
    rows = rows_of(result.stdout)
    assert [row[:10] for row in rows] == CLINIC
    assert {"survival_probability", "interval_low", "contribution_age"} < set(rows[0])
    assert "Not read: Horse, Notes" in result.stderr


def test_the_users_own_notes_column_is_not_replaced(cli):
    header, row = rows_of(cli("predict", "-", stdin="tp,notes\n65,mine\n").stdout)
    answer = dict(zip(header, row, strict=True))
    assert (answer["notes"], answer["colicast_notes"]) == ("mine", "total_protein was read as g/L")


def test_a_bad_row_shows_in_the_exit_status(cli):
    result = cli("predict", "-", stdin="HR\n60\n660\n", status=3)
    assert [bool(row[1]) for row in rows_of(result.stdout)[1:]] == [True, False]
    assert 'row 3, column "HR": 660' in result.stderr


@pytest.mark.parametrize("ending", ["csv", "tsv", "XLSX", "parquet", "json", "jsonl"])
def test_each_output_format_can_be_scored_again(cli, sheet, ending):
    cli("predict", sheet, "--out", f"out.{ending}")
    header, *rows = rows_of(cli("predict", f"out.{ending}").stdout)
    assert [row[:10] for row in rows] == CLINIC[1:]
    old, new = (header.index(f"{prefix}survival_probability") for prefix in ("", "colicast_"))
    assert [float(row[old]) for row in rows] == pytest.approx([float(row[new]) for row in rows])


def test_output_never_destroys_the_input_or_an_earlier_output(cli, sheet):
    Path("link.csv").symlink_to(sheet)
    assert "input file" in cli("predict", sheet, "--out", "link.csv", status=2).stderr
    Path("out.csv").write_text("earlier")
    assert ".joblib" in cli("train", "--out", "out.csv", status=2).stderr
    cli(
        "predict",
        "-",
        "--out",
        "out.csv",
        stdin="HR,x\n" + "60,a\n" * 500_000 + '60,"open\n',
        status=1,
    )
    assert (sheet.read_text("utf-8"), Path("out.csv").read_text()) == (text(), "earlier")
    assert not list(Path().glob(".*"))


def test_an_empty_store_scores_with_the_bundled_model_and_stays_empty(cli, sheet):
    bundled, stored = (
        rows_of(cli("predict", sheet, *flags).stdout) for flags in (["--store", "new"], [])
    )
    assert [row[10] for row in bundled] == [row[10] for row in stored]
    assert not Path("new").exists()


def test_evaluate_reports_and_plots(cli):
    cases = as_csv(named_cases(bundled_cases("test")))
    report = cli("evaluate", "-", "--plot", "plot.png", stdin=cases).stdout
    figures = json.loads(cli("evaluate", "-", "--json", stdin=cases).stdout)
    assert re.search(rf"AUC +{figures['metrics']['auc']:.3f} +0\.\d+ to 0\.\d+ +0\.500", report)
    assert "flatter" in report
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_model_trained_to_a_file_can_be_imported_and_managed(cli, store):
    cases = named_cases(clinic(80))
    Path("a.csv").write_bytes(as_csv(cases[:40]))
    Path("b.json").write_text(json.dumps(cases[40:]))
    card = json.loads(cli("train", "a.csv", "b.json", "--out", "m.joblib", "--json").stdout)
    assert (card["cases"], card["path"], len(list(store.iterdir()))) == (80, "m.joblib", 2)
    assert "It is active" in cli("--store", "other", "models", "import", "m.joblib").stdout
    assert "To serve it" in cli("models", "import", "m.joblib", "--store", store).stdout
    cli("models", "activate", card["version"], "--store", store)
    cli("models", "delete", "initial", "--store", store)
    assert f"* {card['version']}" in cli("models", "list", "--store", store).stdout
    assert "Unadapted" in cli("models", "show", "active", "--store", store).stdout
    assert "not a Colicast model" in cli("models", "import", "a.csv", status=1).stderr


@pytest.mark.parametrize("solver", ["gradient-ascent", "sgd", "improved-sgd"])
def test_each_textbook_solver_trains(cli, solver):
    cases = as_csv(named_cases(clinic(60)))
    card = json.loads(cli("train", "-", "--solver", solver, "--json", stdin=cases).stdout)
    assert (card["c"], card["base"], card["active"]) == (0.02, None, False)
    assert card["metrics"]["auc"] > 0.6


def test_training_and_scoring_never_import_fastapi(store, sheet):
    for command in ([ROOT / "model" / "train.py", "--c", "1"], [COLICAST, "predict", sheet]):
        run = subprocess.run(
            [sys.executable, "-X", "importtime", *command, "--store", store],
            capture_output=True,
            text=True,
            check=True,
        )
        assert "numpy" in run.stderr
        assert not re.search(r"\| +(fastapi|starlette|sklearn)\n", run.stderr)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("sigmoid", r"2 +7\.389 +0\.881 +2\.000"),
        ("boundary", r"newton( +-?\d+\.\d+){3} +\d\n"),
        ("colic", r"mean of 10 runs: error 3\d\.\d%\n.*\(1[0-5] of 67\)"),
        ("sparsity", r" 4 zero.*\n.* 7 zero.*\n.* 55 zero"),
        ("iris", r"0\.833"),
    ],
)
def test_each_example_prints_its_figures_and_saves_its_plot(cli, name, figures):
    assert name in cli("examples").stdout
    assert re.search(figures, cli("examples", name, "--out", "plots").stdout)
    assert Path("plots", f"{name}.png").stat().st_size > 10_000


def test_the_boundary_example_takes_a_file_of_points(cli):
    points = "x;y;class\n\u22120,5;1;0\n1;2;1\n2;0;0\n0;3;1\n"
    assert "improved-sgd" in cli("examples", "boundary", "-", stdin=points).stdout
    assert "row 6" in cli("examples", "boundary", "-", stdin=points + "1;?;0\n", status=1).stderr
    assert "row 1" in cli("examples", "boundary", "-", stdin="?,2,0\n1,2,0\n", status=1).stderr
    huge = "1e20,1e20,0\n2e20,3e20,1\n1.5e20,1e20,1\n3e20,3e20,0\n"
    assert "newton" in cli("examples", "boundary", "-", "--out", "plots", stdin=huge).stdout


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "colicast_model.examples.iris", raising=False)
    monkeypatch.setitem(sys.modules, "sklearn.datasets", None)
    assert '".[plots]"' in cli("examples", "iris", status=1).stderr
