"""The verdict claims what the intervals show, and no more. The clinics are simulated."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import audit as benchmark
from benchmarks.audit import audits, chance_of, clinic
from colicast_model.audit.auditing import audit
from colicast_model.audit.comparison import compare

GOOD = clinic(3, 600)


def said(cases, **options):
    return " ".join(audit(cases, **options).verdict)


@pytest.mark.parametrize("size", benchmark.CLINICS.values(), ids=benchmark.CLINICS)
def test_it_is_wrong_at_most_one_time_in_ten_and_its_intervals_hold(size):
    calibrated = audits(150, *size)
    assert benchmark.called_miscalibrated(calibrated) <= 0.1
    assert benchmark.called_useful(calibrated) >= 0.9
    assert benchmark.called_useful(audits(100, *size, shuffled=True)) <= 0.1
    assert min(benchmark.coverage(calibrated).values()) >= 0.87


@pytest.mark.parametrize(("odds", "words"), [(3, "run high"), (1 / 3, "run low")])
def test_400_cases_find_odds_that_are_three_times_off(odds, words):
    results = audits(50, 400, odds=odds)
    assert benchmark.called_miscalibrated(results) == benchmark.share_saying(results, words) == 1


def test_it_comes_first_and_answers_four_questions():
    result = audit(cases := clinic(3, 1000, odds=1 / 2))
    assert next(iter(result.model_dump())) == "verdict"
    guessing, level, enough, next_step = result.verdict
    assert guessing.startswith("The model beats guessing here")
    expected, died = np.sum(1 - cases.survival), np.sum(cases.lived == 0)
    assert f"run low here: it expected {expected:.0f} deaths, and there were {died}." in level
    assert "1,000 horses are enough" in enough
    assert "train on your own cases" in next_step
    assert "train on your own cases" not in said(cases, held_out=True)


def test_more_lesions_than_expected_means_that_those_estimates_run_low():
    cases = clinic(3, 600, odds=1 / 3)
    lesion = audit(replace(cases, lesion_estimate=cases.survival, lesion=cases.lived))
    level = lesion.surgical_lesion.verdict[1]
    assert level.startswith("Its estimates of a surgical lesion run low")
    assert level.endswith(f"there were {cases.lived.sum():.0f}.")


@pytest.mark.parametrize(("slope", "words"), [(0.5, "too extreme"), (2, "too cautious")])
def test_a_wrong_spread_is_named(slope, words):
    assert words in said(clinic(3, 600, slope=slope))


def test_ranking_well_is_not_called_beating_guessing_when_the_percentages_are_far_off():
    verdict = said(clinic(3, 600, odds=12))
    assert "better than chance" in verdict
    assert "percentages are worse than guessing" in verdict


def test_a_slight_lean_in_many_cases_calls_for_no_change():
    verdict = said(clinic(3, 50_000, odds=1.1))
    assert "run slightly high" in verdict
    assert "use it beside your own judgement" in verdict


def test_the_horses_that_it_asks_for_are_about_enough():
    needed = int(np.median([result.horses_needed for result in audits(30, 60)]))
    assert f"about {audit(clinic(0, 60)).horses_needed}" in said(clinic(0, 60))
    widths = [np.ptp(result.intervals.auc) for result in audits(30, needed)]
    assert np.mean(widths) == pytest.approx(0.1, rel=0.1)


def test_flattery_is_carried_and_nothing_is_called_settled():
    verdict = audit(GOOD, flattery="It has seen them.").verdict
    assert verdict[1] == "It has seen them."
    for claim in ("model beats guessing", "are enough", "use it"):
        assert claim in said(GOOD)
        assert claim not in " ".join(verdict)


@pytest.mark.parametrize("held_out", [False, True])
def test_reversed_outcomes_are_named(held_out):
    verdict = said(replace(GOOD, lived=1 - GOOD.lived), held_out=held_out)
    assert "look reversed" in verdict
    assert "1 must mean lived" in verdict


def test_a_useless_model_held_out_is_not_called_reversed():
    cases = clinic(0, 5000)
    fold = np.arange(5000) % 100
    rate_elsewhere = (cases.lived.sum() - np.bincount(fold, cases.lived)[fold]) / 4950
    useless = replace(cases, survival=rate_elsewhere)
    assert audit(useless).intervals.auc[1] < 0.5
    assert "reversed" not in said(useless, held_out=True)
    assert "do not show that the model beats guessing" in said(useless, held_out=True)


@pytest.mark.parametrize(("outcome", "words"), [(1, "Every horse lived"), (0, "Every horse died")])
def test_one_outcome_gets_no_judgement_of_ranking(outcome, words):
    result = audit(GOOD[GOOD.lived == outcome])
    assert result.verdict[0].startswith(words)
    assert "both outcomes" in result.verdict[2]
    assert (result.metrics.auc, result.roc, result.calibration.slope) == (None, None, None)


def test_many_rows_of_a_few_horses_are_too_few():
    worst = np.argsort(GOOD.survival + GOOD.lived)
    rows = np.concatenate([np.repeat(worst[:3], 100), worst[-40:]])
    assert audit(GOOD[rows]).metrics.auc == 1
    assert said(GOOD[rows]).startswith("Only 3 horses died.")


def test_a_comparison_names_the_better_model_only_when_it_is_clear():
    gloomy = chance_of(GOOD.survival, odds=3)

    def verdict(new, old, rows=slice(None)):
        return compare("old", old[rows], replace(GOOD, survival=new)[rows], None).verdict

    assert "does better than version old" in verdict(GOOD.survival, gloomy)
    assert "does worse than version old" in verdict(gloomy, GOOD.survival)
    assert "neither" in verdict(gloomy, gloomy)
    assert "too few" in verdict(GOOD.survival, gloomy, slice(12))
