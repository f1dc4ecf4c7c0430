from dataclasses import replace

import numpy as np
import pytest

from colicast_data.colic.bundled import bundled_cases
from colicast_data.problems import BadInputError
from colicast_model.training import validation
from colicast_model.training.fitting import Recipe
from colicast_model.training.folds import held_out_folds
from colicast_model.training.options import TrainingOptions
from colicast_model.version import bundled_model
from tests.horses import COLUMN, clinic, evaluated, only, trained

CASES = bundled_cases()


def unlabelled_for_lesion(cases):
    return replace(cases, surgical_lesion=np.full(len(cases), np.nan))


def test_folds_keep_a_horse_together_and_spread_the_outcomes():
    folds = held_out_folds(CASES.lived, CASES.horses, 10, seed=0)
    assert (np.sum(folds, axis=0) == 1).all()
    for fold in folds:
        assert set(CASES.horses[fold]).isdisjoint(CASES.horses[~fold])
        assert CASES.lived[fold].mean() == pytest.approx(0.615, abs=0.06)


def test_a_fold_learns_nothing_from_its_held_out_rows(monkeypatch):
    held_out = np.arange(len(CASES)) < 40
    # The folds are dealt by outcome, so they are fixed here while the outcomes change.
    monkeypatch.setattr(validation, "held_out_folds", lambda *_: [held_out])
    cases = replace(CASES, values=CASES.values.copy())
    cases.values[:, COLUMN["blood_lactate"]] = np.random.default_rng(0).lognormal(1 - cases.lived)
    changed = replace(
        cases,
        values=np.where(held_out[:, None], cases.values[0], cases.values),
        lived=np.where(held_out, 1 - cases.lived, cases.lived),
        surgical_lesion=np.where(held_out, 1 - cases.surgical_lesion, cases.surgical_lesion),
    )
    ((_, before),), ((_, after),) = (
        validation.fold_predictors(Recipe(TrainingOptions()), c) for c in (cases, changed)
    )
    assert "blood_lactate" in before.preparation.seen
    np.testing.assert_equal(after.score(cases.values)[:2], before.score(cases.values)[:2])


def test_the_same_cases_options_and_seed_give_the_same_model(version):
    again = trained().version
    np.testing.assert_equal(again.predictor.death.weights, version.predictor.death.weights)
    assert again.card.metrics == version.card.metrics


def test_a_sheet_of_seven_columns_keeps_what_the_base_knows():
    adapted = trained(unlabelled_for_lesion(clinic(60))).version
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
    base, adapted = bundled_model().predictor, trained(cases).version.predictor
    moved = np.abs(adapted.death.weights - base.death.weights)[1:] > 1e-6
    assert base.preparation.encoding.sources[moved].tolist() == [COLUMN["pulse"]]
    in_pain = np.full((1, len(cases.values[0])), np.nan)
    in_pain[0, COLUMN["pain"]] = 5
    assert adapted.score(in_pain).survival == pytest.approx(base.score(in_pain).survival, abs=0.2)


def test_with_no_base_an_unseen_finding_has_no_effect_and_no_lesion_is_estimated():
    predictor = trained(
        unlabelled_for_lesion(clinic(60)), base="none", solver="sgd"
    ).version.predictor
    horses = CASES.values[[0, 0]]
    horses[:, COLUMN["abdominal_distention"]] = 1, 4
    scores = predictor.score(horses)
    assert (scores.survival[0], scores.surgical_lesion) == (scores.survival[1], None)


def test_public_cases_are_not_adapted_to():
    assert trained(bundled_cases("test")).version.card.base is None


def test_a_named_base_that_saw_the_cases_is_said_to_be_flattered():
    base = trained(clinic(60), imputation="mean").version
    card = trained(clinic(60), base, base=base.name).version.card
    assert card.base.note.startswith("The base was trained on these cases")
    assert card.options.imputation == "mean"
    with pytest.raises(BadInputError, match="needs solver=newton"):
        trained(clinic(60), base, base=base.name, solver="sgd")


@pytest.mark.parametrize("penalty", ["l2", "l1", "none"])
@pytest.mark.parametrize("encoding", ["clinical", "raw"])
def test_the_fewest_cases_give_a_finite_model(encoding, penalty):
    rows = np.concatenate([np.flatnonzero(CASES.lived == outcome)[:5] for outcome in (0, 1)])
    version = trained(CASES[rows], encoding=encoding, penalty=penalty).version
    assert np.isfinite(version.predictor.score(CASES.values).survival).all()
    with pytest.raises(BadInputError, match="5 lived and 4 died"):
        trained(CASES[rows[1:]])


def test_one_hospital_number_for_every_row_is_named():
    cases = clinic(60)
    cases.horses[:] = 17
    with pytest.raises(BadInputError, match="different horses"):
        trained(cases)


def test_only_cases_that_the_model_saw_flatter_it(version):
    on_train = trained(None, split="train").version
    assert evaluated(version, bundled_cases("test")).notes
    assert not evaluated(on_train, bundled_cases("test")).notes
    assert not evaluated(version, clinic(60)).notes


def test_reversed_outcomes_and_too_few_cases_are_noted(version):
    cases = clinic(60)
    assert "reversed" in evaluated(version, replace(cases, lived=1 - cases.lived)).notes[0]
    assert "fewer than ten" in evaluated(version, cases[:12]).notes[0]
