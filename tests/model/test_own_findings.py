"""Lactate and a clinic's own findings are full findings, and one known afterwards is caught."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import own_findings as benchmark
from benchmarks.clinics import BREED, CALCIUM, DESIGNS, LACTATE, LOG_LACTATE, Clinic, as_file
from colicast_model import artifact
from colicast_model.loaded import LoadedModel
from colicast_model.operations.options import TrainOptions
from colicast_model.operations.train import train
from colicast_model.regression.loss import log_odds
from colicast_model.training import validation
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions
from colicast_model.training.own_findings import giveaways
from colicast_model.version import bundled_model
from tests.harness import ROOT
from tests.horses import COLUMN
from tests.simulated import docs_sheets
from tests.strategies import records
from tests.worsening import WORSENING, worsening

# It rises with sickness and yet protects, so imputing it could make a sicker horse look better.
FLUIDS = CALCIUM._replace(
    heading="Fluids",
    draw=lambda sickness, noise: (10 + 2 * sickness + 2 * noise).round(1),
    effect=lambda litres: -0.6 * (litres - 10),
)


def clinic_with(*further, count=300, seed=0):
    return Clinic.of(further, count, np.random.default_rng(seed))


def trained(sheet, learn=(), named_base=None, **options):
    return train([as_file(sheet)], TrainOptions(learn=learn, **options), named_base)


def fitted(sheet, learn=()):
    cases, predictor, _ = benchmark.colicast(sheet, learn, sheet)
    return predictor, cases


def survival(version, *horses):
    answers = LoadedModel(version).predict([{"pulse": 60} | horse for horse in horses])
    return [answer["survival_probability"] for answer in answers]


CLINIC = clinic_with(LOG_LACTATE, CALCIUM, BREED, FLUIDS)


@pytest.fixture(scope="module")
def own():
    return artifact.loads(trained(CLINIC.sheet, CLINIC.learn).artifact)


@pytest.mark.parametrize("design", [name for name in DESIGNS if name.startswith("Lactate, ")])
def test_lactate_gains_two_thirds_of_what_the_true_model_gains(design):
    assert benchmark.gain(design, 150, draws=8).share >= 2 / 3


def test_three_columns_of_noise_cost_little_and_claim_no_effect():
    gain = benchmark.gain("Three columns of noise", 150, draws=10)
    assert gain.with_them - gain.without <= 0.004
    assert gain.odds_ratios_covered >= 0.9


def test_own_findings_gain_and_their_odds_ratios_cover_the_truth():
    gain = benchmark.gain("Four findings and the noise", 150, draws=10)
    assert gain.share >= 2 / 3
    assert gain.odds_ratios_covered >= 0.85
    assert gain.estimates_covered >= 0.8


@pytest.mark.parametrize("count", [60, 150, 400])
def test_it_beats_a_regression_and_a_forest_on_the_same_sheet(count):
    ours, *theirs = benchmark.contest("Lactate, by its logarithm", count, draws=4)
    assert ours < min(theirs)


def test_on_real_outcomes_adapting_with_a_new_finding_is_best(samples):
    patients = benchmark.heart(samples)
    briers = [benchmark.hospital(patients, site, draws=2) for site in patients["site"].unique()]
    *others, with_it = np.mean(briers, axis=0)
    assert with_it < min(others)


def test_adapting_to_a_clinic_just_like_the_base_costs_little(samples):
    assert benchmark.cost_of_adapting(benchmark.heart(samples), draws=6) <= 0.004


@pytest.fixture(scope="module", params=["auto", "none"])
def predictor(request):
    return trained(CLINIC.sheet, CLINIC.learn, base=request.param).version.predictor


def maybe(values):
    return st.just(np.nan) | values


@given(
    records,
    st.tuples(maybe(st.floats(0.05, 40)), maybe(st.floats(0, 3)), maybe(st.integers(1, 5))),
    maybe(st.floats(-50, 50)),
    st.booleans(),
)
def test_a_higher_lactate_or_a_worse_finding_is_never_good_news(
    predictor, record, further, fluids, is_complete
):
    record = np.append(record, [*further[1:], fluids])
    record[COLUMN["blood_lactate"]] = further[0]
    if is_complete:
        record[:21] = np.nan_to_num(record[:21], nan=1)
    for name, steps in (WORSENING | {"blood_lactate": [0.05, 1, 2, 6, 40]}).items():
        assert (np.diff(predictor.score(worsening(record, name, steps)).survival) <= 1e-12).all()


def test_cases_in_which_lactate_protects_do_not_make_it_good_news():
    sheet = clinic_with(LOG_LACTATE._replace(effect=lambda value: -2 * np.log(value))).sheet
    low, high = survival(trained(sheet).version, {"blood_lactate": 1}, {"blood_lactate": 8})
    assert high <= low


def test_the_base_keeps_the_weights_of_findings_that_the_sheet_lacks(own):
    base = bundled_model().predictor
    lacking = [name for name, count in own.card.missing.items() if count == own.card.cases]
    columns = np.isin(base.preparation.encoding.sources, [COLUMN[name] for name in lacking])
    ours, its = (p.death.weights[1 : len(columns) + 1][columns] for p in (own.predictor, base))
    assert its.sum() > 0.5
    np.testing.assert_allclose(ours, its, atol=1e-6)


@pytest.mark.parametrize(
    ("centre", "unit"), [(-3, 0.5), (2500, 400), (0, 1e-9), (5e-9, -1e-9), (1e15, 1e14), (1e9, 1)]
)
def test_a_number_of_any_sign_or_size_is_learned_alike(centre, unit):
    sheet = clinic_with(CALCIUM).sheet
    z = (sheet.pop(CALCIUM.heading) - 1.45) / 0.1
    plain, scaled = (
        trained(sheet.assign(Marker=column), ["Marker"]).version
        for column in (z, centre + unit * z)
    )
    expected = survival(plain, {"marker": -1}, {"marker": 1})
    assert expected[1] > expected[0] + 0.1
    given_scaled = survival(scaled, {"marker": centre - unit}, {"marker": centre + unit})
    assert given_scaled == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("count", "share"), [(300, 0.1), (4000, 0.008)])
def test_a_column_that_is_mostly_zeros_is_learned(count, share):
    blood = CALCIUM._replace(
        heading="Blood lost",
        draw=lambda _, noise: np.round(3 + noise**2, 1) * (noise > np.quantile(noise, 1 - share)),
        effect=lambda litres: 2.5 * (litres > 0),
    )
    version = trained(clinic_with(blood, count=count).sheet, [blood.heading]).version
    none, some = survival(version, {"blood_lost": 0}, {"blood_lost": 8})
    assert some < none - 0.15
    assert version.card.own_findings.odds_ratios[0].interval[0] > 1


def test_a_fold_learns_nothing_of_own_findings_from_its_held_out_rows(monkeypatch):
    _, cases = fitted(CLINIC.sheet, CLINIC.learn)
    held_out = np.arange(len(cases)) < 100
    monkeypatch.setattr(validation, "held_out_folds", lambda *_: [held_out])
    changed = replace(cases, values=cases.values.copy(), lived=np.abs(held_out - cases.lived))
    # These would move each column's shape, edges, scale and loading, and its prior.
    for name, value in {"blood_lactate": 39, "ionised_calcium": 1e6, "breed": 1}.items():
        changed.values[held_out, cases.codebook.column[name]] = value
    recipe = Recipe(TrainingOptions(), bundled_model().predictor, learns_surgical_lesion=False)
    ((_, before),), ((_, after),) = (
        validation.fold_predictors(recipe, c) for c in (cases, changed)
    )
    assert {"blood_lactate", "ionised_calcium", "breed"} <= set(before.preparation.seen)
    np.testing.assert_equal(after.score(cases.values)[:2], before.score(cases.values)[:2])


def test_own_findings_are_explained_and_worth_examining(own):
    horse = {"pulse": 70, "blood_lactate": 5, "breed": "draught"}
    answer = LoadedModel(own).predict(horse, explain=True)
    assert answer["baseline"] + sum(answer["contributions"].values()) == pytest.approx(
        log_odds(answer["survival_probability"]), abs=1e-6
    )
    assert answer["contributions"]["blood_lactate"] < 0 > answer["contributions"]["breed"]
    assert "ionised_calcium" in answer["examine_next"]
    assert "ionised_calcium" in answer["imputed"]


def test_a_version_with_own_findings_can_be_a_base(own):
    referred = DESIGNS["Yes or no"][0]
    sheet = clinic_with(LOG_LACTATE, referred, count=200, seed=1).sheet
    adapted = trained(sheet, [referred.heading], own, base=own.name).version

    def effect(version, name, better, worse):
        return np.subtract(*log_odds(np.array(survival(version, {name: better}, {name: worse}))))

    assert effect(adapted, "referred", "no", "yes") > 1
    for kept in [("ionised_calcium", 1.55, 1.35), ("breed", "warmblood", "draught")]:
        assert effect(own, *kept) > 1
        assert effect(adapted, *kept) == pytest.approx(effect(own, *kept), abs=0.25)


@pytest.mark.parametrize(
    "options",
    [
        *({"imputation": imputation} for imputation in ("mean", "zero")),
        *({"penalty": penalty} for penalty in ("l1", "none")),
        *({"solver": solver} for solver in ("gradient-ascent", "sgd", "improved-sgd")),
        *({"encoding": "raw"}, {"c": 0.1}),
    ],
    ids=str,
)
def test_every_method_learns_own_findings(options):
    # The textbook's sgd starts from ones and makes a single pass, so it needs many cases.
    count = 2000 if options == {"solver": "sgd"} else 150
    clinic = clinic_with(CALCIUM._replace(missing=lambda _: 0), BREED, count=count)
    version = trained(clinic.sheet, clinic.learn, **options).version
    bad, good = survival(version, {"ionised_calcium": 1.3}, {"ionised_calcium": 1.6})
    assert bad < good
    bad, good = survival(version, {"breed": "draught"}, {"breed": "warmblood"})
    assert bad < good


def some(rows, share, random):
    return rows & (random.random(len(rows)) < share)


GIVEAWAYS = {
    "a stay": lambda died, random: random.poisson(np.where(died, 1, 7)),
    "a noisy copy": lambda died, random: np.where(died ^ some(died | True, 0.04, random), "a", "b"),
    "a level of some dead": lambda died, random: np.where(
        some(died, 0.3, random), "knacker", "box"
    ),
    "a cell of some dead": lambda died, random: np.where(
        some(died, 0.4, random), random.normal(90, 9, len(died)).round(), np.nan
    ),
    "a fee of some dead": lambda died, random: (
        some(died, 0.3, random) * random.integers(50, 90, len(died))
    ),
    "a cell of the survivors": lambda died, random: np.where(
        some(~died, 0.9, random), random.poisson(5, len(died)), np.nan
    ),
}


@pytest.mark.parametrize("kind", GIVEAWAYS)
def test_a_column_known_only_afterwards_is_named(kind):
    sheet = clinic_with(count=200).sheet
    died = (sheet["Outcome"] == "died").to_numpy()
    sheet["Entry"] = GIVEAWAYS[kind](died, np.random.default_rng(0))
    (objection,) = trained(sheet, ["Entry"]).objections
    assert objection.startswith('"Entry" (entry) nearly gives the outcome away')


def test_days_in_hospital_stops_activation(cli, samples):
    words = ["train", samples / "clinic" / "export.xlsx", "--column", "Age=age_years", "--json"]
    answer = json.loads(cli(*words, "--learn", "Days in hospital").stdout)
    assert not answer["active"]
    assert '"Days in hospital" (days_in_hospital) nearly gives' in answer["reason"]
    assert json.loads(cli(*words).stdout)["active"]


STRONG = (
    LOG_LACTATE._replace(heading="Amyloid"),
    DESIGNS["Yes or no"][0]._replace(effect=lambda value: 2.5 * (value == "yes") - 1),
    BREED._replace(draw=lambda sickness, noise: BREED.draw(0, 0.7 * (sickness + noise))),
)


@pytest.mark.parametrize("count", [60, 150, 1500])
def test_an_honest_strong_finding_is_seldom_taken_for_a_giveaway(count):
    clinics = [clinic_with(f, count=count, seed=seed) for f in STRONG for seed in range(8)]
    named = [any(giveaways(*fitted(clinic.sheet, clinic.learn))) for clinic in clinics]
    assert np.mean(named) <= 0.05


def test_few_of_a_clinics_horses_fit_its_version_badly(own):
    later = clinic_with(*CLINIC.further, count=1000, seed=1).sheet
    notes = LoadedModel(own).predict(later.drop(columns="Outcome"))["notes"]
    assert 0 < np.mean(["fits the other findings badly" in str(its) for its in notes]) <= 0.05


@pytest.mark.parametrize("name", ["clinic.csv", "next-month.csv"])
def test_the_docs_sheets_are_simulated_and_need_no_options(cli, name):
    text = (ROOT / "docs" / name).read_text("utf-8")
    assert (text, "simulated" in text.splitlines()[0]) == (docs_sheets()[name], True)
    rows = len(text.splitlines()) - 2
    assert f"Scored {rows} of {rows} rows" in cli("predict", ROOT / "docs" / name).stderr


def test_the_docs_trainings_activate(cli):
    for flags in ([], ["--imputation", "zero"], ["--learn", "Duration of colic (h)"]):
        answer = json.loads(cli("train", ROOT / "docs" / "clinic.csv", "--json", *flags).stdout)
        assert (answer["active"], answer["cases"]) == (True, 150)
        assert answer["columns"]["read"][LACTATE] == "blood_lactate"
