import numpy as np
import pytest
from hypothesis import given

from benchmarks import accuracy, adaptation, intervals
from colicast_data.colic.bundled import bundled_cases
from colicast_model.loaded import LoadedModel
from colicast_model.predictor.explanation import explain
from colicast_model.regression.loss import log_odds, margins_of, sigmoid
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions
from tests.horses import COLUMN, by_name, only
from tests.strategies import records
from tests.worsening import WORSENING, worsening

CASES = bundled_cases()


@pytest.fixture(scope="module", params=["conditional", "mean", "zero"])
def predictor(request):
    return Recipe(TrainingOptions(imputation=request.param)).fit(CASES)


@given(records)
def test_a_worse_finding_never_improves_the_outlook(predictor, record):
    for name, steps in WORSENING.items():
        scores = predictor.score(worsening(record, name, steps))
        assert (np.diff(scores.survival) <= 1e-12).all(), name
        assert (np.diff(scores.surgical_lesion) >= -1e-12).all(), name


def test_scoring_equals_the_weights_times_the_imputed_columns(predictor):
    scores = predictor.score(CASES.values)
    x = predictor.preparation.imputed(scores.design)
    np.testing.assert_allclose(scores.survival, sigmoid(-margins_of(x, predictor.death.weights)))


@pytest.mark.parametrize("imputation", ["mean", "zero"])
def test_a_missing_value_scores_as_the_training_mean_or_zero(imputation):
    options = TrainingOptions(encoding="raw", imputation=imputation)
    horses, pulse = CASES.values[[0, 0]], COLUMN["pulse"]
    horses[:, pulse] = np.nan, np.nanmean(CASES.values[:, pulse]) * (imputation == "mean")
    missing, filled = Recipe(options).fit(CASES).score(horses).survival
    assert missing == pytest.approx(filled)


@given(records)
def test_contributions_sum_to_the_log_odds(predictor, record):
    scores = predictor.score(record[None])
    why = explain(predictor, scores.design)
    assert why.baseline + why.contributions.sum() == pytest.approx(
        log_odds(scores.survival), abs=1e-9
    )
    assert not why.contributions[0, np.isnan(record) | scores.design.set_aside[0]].any()
    assert not why.potential[0, ~np.isnan(record)].any()
    assert why.interval[0, 0] < scores.survival[0] < why.interval[0, 1]


def test_what_to_examine_next_is_what_really_moved_the_estimates(version):
    score, known = version.predictor.score, only(CASES, ["age", "pulse"])
    before = score(known.values)
    moved = []
    for name in WORSENING.keys() - {"pulse"}:
        examined = ~np.isnan(CASES.values[:, COLUMN[name]])
        after = score(only(CASES, ["age", "pulse", name]).values).survival
        change = (log_odds(after) - log_odds(before.survival))[examined]
        potential = explain(version.predictor, before.design).potential[examined, COLUMN[name]]
        moved.append([np.mean(change**2), potential.mean()])
    assert np.corrcoef(np.transpose(moved))[0, 1] > 0.9


def test_surgery_has_no_weight(version):
    horses = CASES.values[[0, 0, 0]]
    horses[:, COLUMN["surgery"]] = 1, 2, np.nan
    assert len(set(version.predictor.score(horses).survival)) == 1


def test_the_default_model_meets_its_accuracy_targets():
    error, auc, brier, _, brier_4, slope_4, lesion_auc, lesion_brier = accuracy.figures(
        accuracy.colicast
    )
    assert (error <= 0.245, auc >= 0.805, brier <= 0.172) == (True, True, True)
    assert (brier_4 <= 0.185, 0.8 <= slope_4 <= 1.25) == (True, True)
    assert (lesion_auc >= 0.78, lesion_brier <= 0.174) == (True, True)


def test_adapting_beats_the_base_and_starting_afresh():
    unadapted, fresh, adapted = np.mean([adaptation.one_draw(seed) for seed in range(30)], axis=0)
    assert adapted < min(unadapted, fresh)


def test_the_interval_covers_a_known_truth(version):
    truth = version.predictor.score(CASES.values).survival
    covered, width = np.mean([intervals.one_draw(truth, seed) for seed in range(20)], axis=0)
    assert covered >= 0.95
    assert width < 0.4


FOUR_NORMAL = {
    "mucous_membrane": "normal_pink",
    "capillary_refill_time": "less_3_sec",
    "pain": "alert",
    "packed_cell_volume": 38,
}
ALL_NORMAL = {name: steps[0] for name, steps in WORSENING.items()}


def fits_badly(answer):
    return [note.split()[0] for note in answer["notes"] if "fits the other findings badly" in note]


@pytest.mark.parametrize("others", [FOUR_NORMAL, ALL_NORMAL])
def test_a_racing_pulse_with_all_else_normal_is_questioned(version, others):
    horses = [others | {"age": "adult", "pulse": pulse} for pulse in (120, 48)]
    assert list(map(fits_badly, LoadedModel(version).predict(horses))) == [["pulse"], []]


def test_few_real_horses_are_questioned(version):
    answers = LoadedModel(version).predict(list(map(by_name, CASES.values)))
    assert 0 < np.mean([bool(fits_badly(answer)) for answer in answers]) <= 0.05
