from dataclasses import replace

import numpy as np
import pytest

from colicast_data.bundled import bundled_cases
from colicast_data.findings import COLUMN
from colicast_data.problems import BadInputError
from colicast_model.evaluation import evaluate
from colicast_model.fitting import Recipe
from colicast_model.folds import held_out_folds
from colicast_model.model import bundled_model
from colicast_model.options import TrainingOptions
from colicast_model.training import train
from colicast_model.validation import fold_predictors
from tests.horses import clinic, only

CASES = bundled_cases()


def unlabelled_for_lesion(cases):
    return replace(cases, surgical_lesion=np.full(len(cases), np.nan))


def test_folds_keep_a_horse_together_and_spread_the_outcomes():
    folds = held_out_folds(CASES.lived, CASES.horses(), 10, seed=0)
    assert (np.sum(folds, axis=0) == 1).all()
    for fold in folds:
        assert set(CASES.patient[fold]).isdisjoint(CASES.patient[~fold])
        assert CASES.lived[fold].mean() == pytest.approx(0.615, abs=0.06)


def test_a_fold_learns_nothing_from_its_held_out_rows():
    recipe, horses = Recipe(TrainingOptions()), CASES.horses()
    held_out, before = next(fold_predictors(recipe, CASES, horses))
    changed = replace(CASES, values=np.where(held_out[:, None], CASES.values[0], CASES.values))
    _, after = next(fold_predictors(recipe, changed, horses))
    np.testing.assert_equal(after.score(CASES.values).survival, before.score(CASES.values).survival)


def test_the_same_cases_options_and_seed_give_the_same_model(version):
    again = train(None, TrainingOptions())
    np.testing.assert_equal(again.predictor.death.weights, version.predictor.death.weights)
    assert again.card.metrics == version.card.metrics


def test_a_sheet_of_seven_columns_keeps_what_the_base_knows():
    adapted = train(unlabelled_for_lesion(clinic(60)), TrainingOptions())
    horses = CASES.values[[0, 0]]
    horses[:, COLUMN["abdominal_distention"]] = 1, 4
    scores = adapted.predictor.score(horses)
    assert scores.survival[0] > scores.survival[1] + 0.05
    np.testing.assert_equal(
        scores.surgical_lesion, bundled_model().predictor.score(horses).surgical_lesion
    )
    assert (adapted.card.base.version, adapted.card.surgical_lesion) == ("bundled", None)


def test_a_dozen_lucky_cases_do_not_rewrite_the_findings_that_they_lack():
    cases = replace(only(CASES[:12], []), lived=np.repeat([1.0, 0.0], 6))
    cases.values[:, COLUMN["pulse"]] = np.linspace(40, 110, 12)
    base, adapted = bundled_model().predictor, train(cases, TrainingOptions()).predictor
    moved = np.abs(adapted.death.weights - base.death.weights)[1:] > 1e-6
    assert base.preparation.encoding.sources[moved].tolist() == [COLUMN["pulse"]]
    in_pain = np.full((1, len(cases.values[0])), np.nan)
    in_pain[0, COLUMN["pain"]] = 5
    assert adapted.score(in_pain).survival == pytest.approx(base.score(in_pain).survival, abs=0.2)


def test_with_no_base_an_unseen_finding_has_no_effect_and_no_lesion_is_estimated():
    options = TrainingOptions(base="none", solver="sgd")
    predictor = train(unlabelled_for_lesion(clinic(60)), options).predictor
    horses = CASES.values[[0, 0]]
    horses[:, COLUMN["abdominal_distention"]] = 1, 4
    scores = predictor.score(horses)
    assert (scores.survival[0], scores.surgical_lesion) == (scores.survival[1], None)


def test_public_cases_are_not_adapted_to():
    assert train(bundled_cases("test"), TrainingOptions()).card.base is None


def test_a_named_base_that_saw_the_cases_is_said_to_be_flattered():
    base = train(clinic(60), TrainingOptions(imputation="mean"))
    card = train(clinic(60), TrainingOptions(base=base.name), base).card
    assert card.base.note.startswith("The base was trained on these cases")
    assert card.options.imputation == "mean"
    with pytest.raises(BadInputError, match="needs solver=newton"):
        train(clinic(60), TrainingOptions(base=base.name, solver="sgd"), base)


@pytest.mark.parametrize("penalty", ["l2", "l1", "none"])
@pytest.mark.parametrize("encoding", ["clinical", "raw"])
def test_the_fewest_cases_give_a_finite_model(encoding, penalty):
    rows = np.concatenate([np.flatnonzero(CASES.lived == outcome)[:5] for outcome in (0, 1)])
    trained = train(CASES[rows], TrainingOptions(encoding=encoding, penalty=penalty))
    assert np.isfinite(trained.predictor.score(CASES.values).survival).all()
    with pytest.raises(BadInputError, match="5 lived and 4 died"):
        train(CASES[rows[1:]], TrainingOptions())


def test_one_hospital_number_for_every_row_is_named():
    cases = clinic(60)
    cases.patient[:] = "17"
    with pytest.raises(BadInputError, match="different horses"):
        train(cases, TrainingOptions())


def test_only_cases_that_the_model_saw_flatter_it(version):
    on_train = train(None, TrainingOptions(split="train"))
    assert evaluate(version, bundled_cases("test")).notes
    assert not evaluate(on_train, bundled_cases("test")).notes
    assert not evaluate(version, clinic(60)).notes


def test_reversed_outcomes_and_too_few_cases_are_noted(version):
    cases = clinic(60)
    assert "reversed" in evaluate(version, replace(cases, lived=1 - cases.lived)).notes[0]
    assert "fewer than ten" in evaluate(version, cases[:12]).notes[0]
