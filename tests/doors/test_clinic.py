"""A clinic's export goes in unedited, and its doubts are settled once."""

import re
import subprocess
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest

from colicast_model import BadInputError, load
from tests.exports import FLAGS, OPTIONS, export, export_rows
from tests.harness import AUTH
from tests.horses import as_csv

LEARN = ["--learn", "Base excess (mmol/L)", "--learn", "Yard=stable"]


def test_the_sample_export_needs_one_option_and_then_none(answer, run, scored, samples):
    sheet = samples / "clinic" / "export.xlsx"
    assert answer("evaluate", sheet, "--column", "Age=age_years")["cases"] == 400
    card = answer("train", sheet, "--column", "Age=age_years")
    assert (card["cases"], card["horses"], card["other_exams"], card["active"]) == (
        400,
        400,
        279,
        True,
    )
    assert (
        card["own_findings"]["metrics"]["brier"] < card["own_findings"]["metrics_without"]["brier"]
    )
    assert [row["error"] for row in scored(sheet)] == [""] * 679


def test_every_doubt_comes_at_once_with_its_count_and_choices(client):
    doubts = client.post("/evaluate", content=export()).json()["detail"]
    assert {doubt["type"] for doubt in doubts} == {"ambiguous"}
    offered = {(c["option"], c["value"]) for doubt in doubts for c in doubt["choices"]}
    wanted = [("column", "Heart beats=pulse"), ("word", "Pain:grade 3=severe_pain")]
    assert offered >= {*wanted, ("column", "Result=outcome"), ("word", "Result:Referred on=")}
    (grade,) = (doubt for doubt in doubts if '"grade 3"' in doubt["msg"])
    rows = sum(row["Pain"] == "grade 3" for row in export_rows())
    assert (grade["loc"], grade["count"], f"({rows} rows)" in grade["msg"]) == (
        ["body", "Pain"],
        rows,
        True,
    )


def test_the_flags_of_a_refusal_can_be_pasted(run, scored):
    table = 'HR,"Owner\'s pain\nscore",Gums\n60,a bit,$(pink) x\n70,a bit,$(pink) x\n'
    refusal = run("predict", table, status=1).stderr
    assert refusal.rstrip().splitlines()[-1].startswith("  --")
    first_of_each = re.findall(r"^column.*\n(  --.*)", refusal, re.M)
    line = "printf '%s\\n'" + "".join(first_of_each)
    pasted = subprocess.run(["sh", "-c", line], capture_output=True, text=True)
    assert [row["error"] for row in scored(table, *pasted.stdout.splitlines())] == ["", ""]


def test_a_few_unknown_words_cost_their_rows_and_are_listed(client):
    answer = client.post(
        "/predict", content="HR,Pain\n" + "60,mild\n" * 5 + "70,Bad\n80,bad\n"
    ).json()
    assert ["error" in row for row in answer["predictions"]] == [False] * 5 + [True] * 2
    assert [(doubt["count"], len(doubt["choices"])) for doubt in answer["doubts"]] == [(2, 7)]


def test_a_version_remembers_and_a_rollback_forgets(cli, answer, run, scored):
    card = answer("train", export(), *FLAGS, *LEARN)
    assert (card["active"], card["cases"], card["skipped"]) == (True, 119, 1)
    assert card["columns"]["remembered"] == []
    later = export(30, seed=1)
    assert {row["error"] for row in scored(later)} == {""}
    columns = answer("evaluate", later)["columns"]
    assert {"Heart beats", "Yard", "Pain:grade 3=severe"} <= set(columns["remembered"])
    assert columns["read"]["Base excess (mmol/L)"] == "base_excess"

    again = answer("train", export(150), "--word", "Pain:grade 3=extreme_pain")
    assert "Pain:grade 3=extreme_pain" in again["columns"]["words"]
    assert {ratio["finding"] for ratio in again["own_findings"]["odds_ratios"]} == {
        "blood_lactate",
        "base_excess",
        "stable",
    }
    fewer = answer("train", export(150), "--ignore", "Yard")
    assert "stable" not in str(fewer["own_findings"])

    cli("models", "activate", "initial")
    assert "is this pulse?" in run("predict", later, status=1).stderr


def test_an_ignore_is_remembered_only_as_a_question_settled(answer, scored):
    rows = [row | {"Temp": 38.9, "Gut notes": "quiet"} for row in export_rows()]
    answer("train", as_csv(rows), *FLAGS, "--ignore", "Gut notes", "--ignore", "Temp")
    assert "rectal_temp" not in scored(as_csv(rows))[0]["imputed"]


def test_an_option_overrides_what_is_remembered(answer, scored):
    answer(
        "train",
        as_csv([row | {"Age": 9} for row in export_rows()]),
        *FLAGS,
        "--column",
        "Age=age_years",
    )
    chances = [
        scored(table, *flags)[0]["survival_probability"]
        for table, flags in [
            ("HR,Age\n90,9\n", []),
            ("HR,age,age_years\n90,adult,\n", []),
            ("HR,Age\n90,9\n", ["--codes"]),
            ("HR,Age\n90,foal\n", []),
        ]
    ]
    assert chances[0] == chances[1] != chances[2] == chances[3]


def test_own_findings_are_full_findings_and_words_stay_private(server, store):
    client, learn = server.client, ["Base excess (mmol/L)", "Yard=stable"]
    card = client.post(
        "/train", content=export(), params=OPTIONS | {"learn": learn}, headers=AUTH
    ).json()

    def predict(**horse):
        return client.post("/predict?explain=true", json={"pulse": 70, **horse}).json()

    acid, plain = predict(base_excess=-8), predict()
    assert acid["survival_probability"] < plain["survival_probability"] - 0.1
    assert acid["contributions"]["base_excess"] < 0
    assert {"base_excess", "stable"} <= set(plain["imputed"])
    assert "base_excess" in predict(pain="mild", mucous_membrane="pink")["examine_next"]
    unseen = predict(stable="Elsewhere")
    assert unseen["survival_probability"] == plain["survival_probability"]
    assert "rare or unseen" in unseen["notes"][0]
    assert predict(base_excess="low")["detail"][0]["loc"] == ["body", "base_excess"]
    assert client.post("/predict?version=initial", json={"base_excess": 1}).status_code == 422

    findings = client.get("/models/active/findings")
    assert [level["label"] for level in findings.json()["properties"]["stable"]["x-levels"]] == [
        "Hill Farm",
        "North",
        "South",
    ]
    assert "base_excess" in client.get("/template.csv").text
    served = (
        findings.text
        + client.get("/models").text
        + client.get("/models/active", headers={"Accept": "text/html"}).text
    )
    assert "Went home" not in served
    stored = (store / f"{card['version']}.joblib").read_bytes()
    assert [
        text for text in (b"Private remark", b"A0-0", b"Ash", b"duty vet", b"PTS") if text in stored
    ] == []


def test_a_version_without_lactate_accepts_it_and_says_that_it_had_no_effect(client, chance):
    for value in (9, "haemolysed", 900):
        answer = client.post("/predict", json={"pulse": 70, "blood_lactate": value}).json()
        assert answer["survival_probability"] == chance(pulse=70)
        assert answer["notes"] == ["blood_lactate has no effect: this version never saw it"]


def test_lactate_that_looks_like_mg_per_dl_is_a_doubt_when_it_would_be_learned(run):
    flags = FLAGS[:2] + FLAGS[4:]
    assert (
        "--column 'Lactate=blood_lactate (mg/dL)'"
        in run("train", export(), *flags, status=1).stderr
    )


@pytest.mark.parametrize(
    ("learn", "words"),
    [
        ("Admission no", "identifies the horse"),
        ("Seen", "dates or times"),
        ("Remarks", "free text"),
        ("Invoice no", "it is an id"),
        ("Outcome", "what the model estimates"),
        ("Yard=pulse", "already means pulse"),
        ("Yard=features", "already means"),
        ("Yard=__class__", "starts with a letter"),
        ("Weight", "not a heading"),
        ("Paddock", "2 to 20 such levels"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_the_reason(run, store, learn, words):
    rows = [
        row | {"Invoice no": 7 * i, "Paddock": f"p{i % 22}"}
        for i, row in enumerate(export_rows(240))
    ]
    assert words in run("train", as_csv(rows), *FLAGS, "--learn", learn, status=1).stderr
    assert len(list(store.iterdir())) == 2


def test_the_number_of_own_findings_and_words_is_limited(run):
    many = [word for i in range(21) for word in ("--learn", f"Test {i}")]
    assert "a version holds 20" in run("train", export(), *many, status=1).stderr
    many = [word for i in range(500) for word in ("--word", f"Pain:word {i}=alert")]
    assert "remembers 500 words" in run("train", export(), *FLAGS, *many, status=1).stderr


def test_odd_headings_stay_text(answer, scored):
    rows = [row | {"<b>": row["Nights in"] % 2, "__class__": row["Yard"]} for row in export_rows()]
    card = answer(
        "train",
        as_csv(rows),
        *FLAGS,
        "--learn",
        "<b>",
        "--learn",
        "__class__",
        "--report",
        "r.html",
        "--activate",
        "always",
    )
    assert (card["columns"]["read"]["<b>"], card["columns"]["read"]["__class__"]) == ("b", "class")
    assert "&lt;b&gt;, " in Path("r.html").read_text()
    assert "contribution_class" in scored(as_csv(rows), "--explain")[0]


def test_with_no_base_a_table_needs_none_of_the_21(answer, scored):
    rows = [
        {
            "Excess": r["Base excess (mmol/L)"],
            "Beats per day": 1440 * r["Heart beats"],
            "Alive": int(r["Nights in"] > 0),
        }
        for r in export_rows()
    ]
    card = answer(
        "train",
        as_csv(rows),
        "--base",
        "none",
        "--learn",
        "Excess",
        "--learn",
        "Beats per day",
        "--activate",
        "always",
    )
    assert card["metrics"]["auc"] > 0.8
    assert len({row["survival_probability"] for row in scored(as_csv(rows))}) > 100


def test_a_part_of_the_training_sheet_is_said_to_flatter_and_later_cases_are_not(answer):
    answer("train", export(), *FLAGS)
    undated = [
        {k: v for k, v in row.items() if k != "Seen"}
        for row in export_rows(40, seed=1)
        if row["Result"]
    ]
    for sheet, flatters in [
        (export(60), True),
        (as_csv(undated), True),
        (export(60, seed=1, start=datetime(2026, 1, 1, 9)), False),
    ]:
        audit = answer("evaluate", sheet)
        assert (
            ("flatter" in " ".join(audit["verdict"]))
            == ("flatter" in " ".join(audit["notes"]))
            == flatters
        )


def test_groups_are_by_a_column_or_by_year_and_are_not_stored(cli, answer, run):
    card = answer("train", export(), *FLAGS, "--by", "year", "--by", "yard")
    groups = {(group["by"], group["value"]): group for group in card["groups"]}
    assert (groups["year", "2024"]["cases"], groups["year", "2025"]["cases"]) == (73, 46)
    assert groups["yard", "Private remark"]["metrics"] is None
    assert "Hill Farm" not in cli("models", "show", "active", "--json").stdout
    assert "neither a heading" in run("evaluate", export(), "--by", "Breed", status=1).stderr
    assert (
        "needs a column of dates"
        in run("evaluate", "HR,Outcome\n60,lived\n", "--by", "year", status=1).stderr
    )


def test_the_report_comes_as_a_file_or_over_http_and_names_no_horse(client, run):
    assert run("evaluate", export(), *FLAGS, "--report", "audit.html").stdout.startswith(
        "The model beats guessing"
    )
    over_http = client.post(
        "/evaluate", content=export(), params=OPTIONS, headers={"Accept": "text/html"}
    )
    assert "default-src 'none'" in over_http.headers["content-security-policy"]
    for page in (Path("audit.html").read_text(), over_http.text):
        assert ("beats guessing" in page, "Cedar" in page, "A0-0" in page) == (True, False, False)
    old_java = {"Accept": "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"}
    assert (
        next(
            iter(
                client.post("/evaluate", content=export(), params=OPTIONS, headers=old_java).json()
            )
        )
        == "verdict"
    )


def test_forty_horses_seen_eight_times_are_forty_and_coin_flips_stay_out_of_use(answer, samples):
    card = answer("train", samples / "faults" / "repeated-horses.csv")
    assert (card["cases"] > 100, card["horses"], card["active"]) == (True, 40, False)


def test_a_file_given_twice_reports_what_one_copy_does(cli, answer):
    once = answer("train", export(), *FLAGS, "--activate", "never")
    twice = answer("train", export(), "in", *FLAGS, "--activate", "never")
    assert (twice["cases"], twice["metrics"]) == (once["cases"], once["metrics"])


def test_a_learned_duration_is_read_in_any_unit_of_time_and_a_count_with_its_thousands(
    answer, scored
):
    rows = [
        r | {"Wait (hrs)": i % 9, "WBC": f"{5000 + 70 * i:,}"} for i, r in enumerate(export_rows())
    ]
    answer("train", as_csv(rows), *FLAGS, "--learn", "Wait (hrs)", "--learn", "WBC")
    tables = ["Wait (hrs),WBC\n6,9000\n", 'Wait (min),WBC,Temp\n360,"9,000",\n0,,38.5\n']
    assert len({scored(table)[0]["survival_probability"] for table in tables}) == 1


def test_a_training_names_the_findings_that_it_lost(answer):
    answer("train", export(), *FLAGS)
    rows = [{k: v for k, v in row.items() if k != "Lactate"} for row in export_rows()]
    assert answer("train", as_csv(rows))["notes"][-1].endswith("knows of: blood_lactate.")


def test_a_clinics_levels_words_and_numbers_mean_the_same_at_every_door(answer):
    rows = [
        row
        | {
            "Fluid": "-" if row["Nights in"] else "+" * (i % 3) or "-",
            "Wait (h)": i % 9,
            "WBC": 70 * i,
        }
        for i, row in enumerate(export_rows())
    ]
    learn = "--learn", "Fluid", "--learn", "Wait (h)", "--learn", "WBC"
    answer(
        "train",
        as_csv(rows),
        *FLAGS,
        *learn,
        "--word",
        "Heart beats:racing=120",
        "--out",
        "m.joblib",
    )
    model = load("m.joblib")
    assert "fluid" not in model.predict({"fluid": "-"})["imputed"]
    assert model.predict({"pulse": "racing"}) == model.predict({"pulse": 120})
    for horses in ({"wbc": "2,500"}, pd.DataFrame({"WBC": ["2,500"], "Temp": [38.5]})):
        with pytest.raises(BadInputError, match="thousands mark"):
            model.predict(horses)
    waited = model.predict(pd.DataFrame({"Wait (h)": [pd.Timedelta(hours=2)]}))
    assert waited["survival_probability"][0] == model.predict({"wait": 2})["survival_probability"]
