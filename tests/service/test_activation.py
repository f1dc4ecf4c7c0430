"""Each rule of `activate=auto`, with a mistake that only it catches."""

from dataclasses import replace

import numpy as np
import pytest

from colicast_data.colic.bundled import bundled_cases
from colicast_service.store.publishing import publish
from colicast_service.store.versions import Store
from tests.horses import clinic, only, trained, varied

PUBLIC = bundled_cases()


def published(folder, cases, **options):
    store = Store(str(folder))
    active = store.load("active") if store.active_name() else None
    return publish(store, trained(cases, active=active, **options))


def without_lesions(cases):
    return replace(cases, surgical_lesion=np.full(len(cases), np.nan))


def shuffled(cases):
    return replace(cases, lived=np.random.default_rng(0).permutation(cases.lived))


def with_few(cases, deaths, survivors=None):
    died, lived = np.flatnonzero(cases.lived == 0), np.flatnonzero(cases.lived)
    return cases[np.append(died[:deaths], lived[:survivors])]


def test_a_sound_version_goes_into_use_and_says_why(store):
    for cases in (clinic(60), clinic(70)):
        answer = published(store, without_lesions(cases))
        assert (answer.active, answer.objections) == (True, [])
        assert "beats guessing" in answer.reason
    assert answer.previous.metrics.brier > 0


@pytest.mark.parametrize("imputation", ["conditional", "mean", "zero"])
def test_the_imputation_is_the_users_choice(store, imputation):
    assert published(store, None, imputation=imputation).active


MISTAKES = {
    "shuffled outcomes": (shuffled(clinic(70)), {}, "For survival, it does not beat guessing"),
    "ten rows": (with_few(clinic(60), 5, 5), {"base": "none"}, "too few to show"),
    "survivors with five deaths": (with_few(PUBLIC, 5), {}, "one outcome has 5 horses"),
    "reversed outcomes": (
        replace(PUBLIC, lived=1 - PUBLIC.lived),
        {"encoding": "raw"},
        "For survival, the outcomes look reversed",
    ),
    "a reversed lesion": (
        replace(PUBLIC, surgical_lesion=1 - PUBLIC.surgical_lesion),
        {},
        "For a surgical lesion, the outcomes look reversed",
    ),
    "a crushing penalty": (None, {"c": 0.0001}, "worse on these cases than the default recipe"),
    "lost findings": (
        only(varied(400), ["pulse", "pain", "packed_cell_volume", "mucous_membrane", "age"]),
        {"base": "none"},
        "lacks 16 of the 21 findings",
    ),
    "another solver": (None, {"solver": "gradient-ascent"}, "solver=gradient-ascent"),
    "never": (None, {"activate": "never"}, "activate=never"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_likely_mistake_is_saved_but_not_used(store, mistake):
    cases, options, words = MISTAKES[mistake]
    answer = published(store, cases, **options)
    assert words in answer.reason
    assert f"models activate {answer.version}" in answer.reason
    versions = Store(str(store))
    assert (versions.active_name(), answer.version in versions.names()) == ("initial", True)
    assert mistake == "never" or words in " ".join(versions.load(answer.version).card.objections)
    assert published(store, cases, **options | {"activate": "always"}).active


@pytest.mark.parametrize(
    ("cases", "words"), [(None, "learned from the bundled cases"), (clinic(70), "fewer than half")]
)
def test_fewer_cases_never_replace_a_clinics_version(store, cases, words):
    assert published(store, clinic(150)).active
    answer = published(store, cases and without_lesions(cases))
    assert (answer.active, len(answer.reasons)) == (False, 1)
    assert words in answer.reason


def test_the_textbooks_method_may_be_a_stores_first_version(tmp_path):
    assert published(tmp_path, None, solver="gradient-ascent").active
