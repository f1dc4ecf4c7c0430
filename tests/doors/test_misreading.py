"""A file gives the answer of the same horse given cleanly, or a message that names the cause."""

import pytest

from tests.data.tables import text

SAMPLES = {
    "thousands.csv": [{"pulse": 96, "age": "adult"}] * 2,
    "unit-in-format.xlsx": [{"pulse": 88, "age": "young"}] * 3,
    "merged.xlsx": [{"pulse": 100, "age": "young"}] * 2,
    "row-names.csv": [
        {"pulse": 88, "respiratory_rate": 40, "packed_cell_volume": 55},
        {"pulse": 60, "respiratory_rate": 30},
        {"pulse": 44, "respiratory_rate": 16, "packed_cell_volume": 36},
    ],
    "peritoneal-pcv.xlsx": [{"pulse": 90, "pain": "severe_pain", "abdomo_protein": 4.5}],
    "peritoneal-grams-per-litre.csv": [{"pulse": 60, "total_protein": 6.8, "abdomo_protein": 1.2}],
    "strict.xlsx": [{"pulse": 88, "packed_cell_volume": 55}],
    "line-breaks.xlsx": [{"pulse": 88, "packed_cell_volume": 55}],
    "spss-missing.xlsx": [{"pulse": 88}] * 2,
    "uuid.parquet": [{"pulse": 88}],
    "far-date.parquet": [{"pulse": 88}],
    "brackets.csv": [{"pulse": 88}],
}
REFUSED_SAMPLES = {
    "formula-zero.xlsx": ["formula with no result"],
    "footnote.xlsx": ['"1¹" (2 rows)'],
    "admission-headings.csv": ["is this pulse?", "is this packed_cell_volume?"],
    "own-headings.csv": ["is this pulse?", "is this mucous_membrane?"],
    "own-scale.csv": ['"+" (2 rows)', '"++" (1 row)', '"-" (1 row)'],
    "repeated-key.json": ['duplicate key "pulse"'],
}


def posted(client, table, route="/predict", **options):
    return client.post(route, content=table, params=options)


def chances(client, table, **options):
    answers = posted(client, table, **options).raise_for_status().json()["predictions"]
    return [answer.get("survival_probability", answer.get("error")) for answer in answers]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_that_was_misread_gives_the_clean_answer(client, chance, samples, name):
    table = (samples / "faults" / name).read_bytes()
    assert chances(client, table) == [chance(**horse) for horse in SAMPLES[name]]


@pytest.mark.parametrize("name", REFUSED_SAMPLES)
def test_a_sample_that_cannot_be_read_is_told_why(client, samples, name):
    answer = posted(client, (samples / "faults" / name).read_bytes()).json()
    said = " ".join(
        entry.get("msg") or entry["error"]
        for entry in answer.get("detail") or answer["predictions"]
    )
    assert [words for words in REFUSED_SAMPLES[name] if words not in said] == []


def test_a_cut_character_and_a_filter_in_the_samples(client, samples):
    cut = posted(client, (samples / "faults" / "cut-character.csv").read_bytes()).json()
    assert {answer["id"] for answer in cut["predictions"][1:]} == {"Zoë"}
    filtered = (samples / "faults" / "filtered.xlsx").read_bytes()
    (doubt,) = posted(client, filtered, "/evaluate").json()["detail"]
    counts = {
        c["value"]: posted(client, filtered, "/evaluate", hidden=c["value"]).json()["cases"]
        for c in doubt["choices"]
    }
    assert (doubt["count"], counts) == (10, {"skip": 20, "read": 30})
    assert len(chances(client, filtered)) == 30


CELLS = [
    ("Pain", "moderate", {"pain": "moderate_pain"}),
    ("Pain", "BAR", {"pain": "alert"}),
    ("Pain", "None", {"pain": "alert"}),
    ("Pain", "Dull", {"pain": "depressed"}),
    ("Gut sounds", "reduced", {"peristalsis": "hypomotile"}),
    ("Gut sounds", "silent", {"peristalsis": "absent"}),
    ("MM", "pale", {"mucous_membrane": "pale_pink"}),
    ("MM", "Toxic line", {"mucous_membrane": "bright_red"}),
    ("MM", "congested and tacky", {"mucous_membrane": "bright_red"}),
    ("MM", "blue", {"mucous_membrane": "cyanotic"}),
    ("MM", "tacky", {}),
    ("CRT", "2-3", {"capillary_refill_time": "less_3_sec"}),
    ("CRT", ">4", {"capillary_refill_time": "more_3_sec"}),
    ("CRT (s)", "<3", {"capillary_refill_time": "less_3_sec"}),
    ("CRT (s)", "≥3", {"capillary_refill_time": "more_3_sec"}),
    ("RR", "30–34", {"respiratory_rate": 32}),  # noqa: RUF001
    ("Reflux", "4L", {"nasogastric_reflux": "more_1_liter"}),
    ("Reflux (mL)", "1 500", {"nasogastric_reflux": "more_1_liter"}),
    ("Peritoneal TP (g/L)", "8", {"abdomo_protein": 0.8}),
    ("TP (peritoneal)", "3", {"abdomo_protein": 3}),
    ("PCV¹", "50", {"packed_cell_volume": 50}),
    ("Treatment", "flunixin", {}),
    *(
        ("PCV", mark, {})
        for mark in ["n_a", "ND", "NR", "not done", "Not recorded", "unknown", ".", "#NULL!"]
    ),
    *((heading, "12", {}) for heading in ["Owner", "Weight", "Urine protein", "Peritoneal PCV"]),
    ("Insured", "yes", {}),
    ("Colour", "bay", {}),
    ("Wall thickness (mm)", "5", {}),
    ("Peritoneal fluid colour", "turbid", {"abdomo_appearance": "cloudy"}),
    ("Gut sounds", "WNL", {"peristalsis": "normal"}),
    ("Blood lactate", "haemolysed", {}),
]


@pytest.mark.parametrize(("heading", "cell", "finding"), CELLS)
def test_a_cell_is_read_as_a_vet_means_it(client, chance, heading, cell, finding):
    assert chances(client, text([["HR", heading], ["70", cell]], "\t")) == [
        chance(pulse=70, **finding)
    ]


def test_a_level_between_two_is_scored_between_them(chance):
    mild, moderate, severe = (
        chance(pain=f"{level}_pain") for level in ("mild", "moderate", "severe")
    )
    assert mild > moderate > severe


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('HR,Age (days)\n96,"3,650"\n', "thousands mark"),
        ("HR;Reflux (mL)\n96;1.500\n", "thousands mark"),
        ("HR,CRT (s)\n44,1¹\n", "is not a number"),
        ("HR,RR\n1,88,\n2,60,\n3,44,16\n", "one cell more than the header"),
        ("HR,Peritoneal TP\n60,8\n60,24\n", "suggest g/L"),
        ("HR,TP,Peritoneal TP\n60,68,9\n", "suggest g/L"),
        ("HR,RespRateAtAdmit\n60,20\n", "is this respiratory_rate?"),
        ("HR,Peritoneal fluid protein level\n60,2\n", "is this abdomo_protein?"),
        ("HR,Ht (%)\n60,40\n", "is this packed_cell_volume?"),
        ("HR,T (°C)\n60,38\n", "is this rectal_temp?"),
        ("Admission,At discharge\nHR,PCV\n60,40\n", "is this packed_cell_volume?"),
        ("HR,Look\n60,brick red\n70,pink\n", "is this mucous_membrane?"),
        ("Heart beats,Gums\n60,pink\n", "is this pulse?"),
        ("HR,Pain\n60,none\n60,grade 1\n60,grade 2\n60,grade 2\n", "(2 rows) is not a level"),
        ("HR,Pain\n60,1\n70,3\n", "Clinics number their levels differently"),
        ("HR,Gut sounds\n" + "60,normal\n" * 9 + "60,+\n60,-\n", 'row 12, column \\"Gut sounds\\"'),
        ('{"pulse": 60}\n{"pulse": 60, "pulse": 70}\n', "line 2 is not valid JSON"),
    ],
)
def test_what_could_mean_two_things_is_never_guessed(client, table, words):
    assert words in posted(client, table).text


@pytest.mark.parametrize(
    ("table", "days"),
    [('HR,Age (days)\n96,"3,650"\n96,"2,5"\n', 3.65), ("HR;Age (days)\n96;3.650\n96;2,5\n", 3650)],
)
def test_a_columns_other_numbers_tell_its_marks_apart(client, chance, table, days):
    assert chances(client, table)[0] == chance(pulse=96, age_years=days / 365.25)


def test_exports_that_were_pasted_together_are_one_table(client, chance):
    assert chances(client, "HR,Vet\n60,A\nHR,Vet\n70,B\n") == [chance(pulse=60), chance(pulse=70)]


def test_an_ignored_name_is_not_echoed(client):
    assert "id" not in posted(client, "Horse,HR\nAsh,60\n", ignore="Horse").json()["predictions"][0]


SICK = {"pulse": 80, "mucous_membrane": "pale_pink"}


@pytest.mark.parametrize(
    ("horse", "name", "value"),
    [
        (SICK, "packed_cell_volume", 8),
        (SICK, "packed_cell_volume", 0.2),
        (SICK, "total_protein", 12),
        ({"pain": "depressed"}, "pulse", 16),
        ({"age": "young", "pain": "depressed"}, "pulse", 36),
    ],
)
def test_a_value_on_the_far_side_is_never_good_news(client, chance, horse, name, value):
    answer = client.post("/predict?explain=true", json=horse | {name: value}).json()
    assert answer["survival_probability"] == chance(**horse)
    assert (answer["set_aside"], name in answer["imputed"]) == ([name], True)
    assert name not in [*answer["examine_next"], *answer["contributions"]]
    assert [note for note in answer["notes"] if note.startswith(name) and "may be worse" in note]


def test_a_far_side_value_alone_is_still_answered_and_an_adults_pulse_of_36_counts(client, chance):
    assert (
        "may be worse" in client.post("/predict", json={"packed_cell_volume": 8}).json()["notes"][0]
    )
    assert chance(pulse=36, pain="depressed") > chance(pain="depressed")
