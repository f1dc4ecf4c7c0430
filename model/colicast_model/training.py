"""One training: choose the base, fit, validate, and write the card."""

import secrets
from datetime import UTC, datetime

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_data.bundled import are_public, bundled_cases
from colicast_data.cases import Cases
from colicast_data.findings import AGE, COLUMN
from colicast_data.problems import BadInputError, Problem
from colicast_model.audit.metrics import Assessment, assess, figures
from colicast_model.card import Base, Card, Outcomes
from colicast_model.evaluation import FLATTERED, survival_of
from colicast_model.fitting import Recipe
from colicast_model.model import Model, Version, bundled_model, has_seen, marks_of
from colicast_model.options import TrainingOptions
from colicast_model.validation import fold_predictors, held_out_probabilities

FEWEST_OF_AN_OUTCOME = 5


def train(
    supplied: Cases | None, options: TrainingOptions, named_base: Version | None = None
) -> Version:
    """Train on the supplied cases, or else the bundled ones. `named_base` is `options.base`."""
    cases = bundled_cases(options.split) if supplied is None else supplied
    horses = cases.horses()
    _check_outcomes(cases, horses)
    base: Model | None = named_base
    if named_base:
        options = _options_for_adapting(options, named_base)
    elif options.base == "auto" and not options.unusual() and not are_public(cases):
        base = bundled_model(options)

    recipe = Recipe(
        options,
        base.predictor if base else None,
        learns_surgical_lesion=_fewest(cases.surgical_lesion, horses) >= FEWEST_OF_AN_OUTCOME,
    )
    predictor = recipe.fit(cases, horses)
    survival, lesion = held_out_probabilities(fold_predictors(recipe, cases, horses), cases.values)
    created = datetime.now(UTC)
    card = Card(
        **dict(assess(survival, cases.lived, horses)),
        version=f"{created:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}",
        created=created,
        source="bundled" if supplied is None else "supplied",
        options=options,
        c=predictor.death.c,
        converged=predictor.death.converged,
        outcomes=Outcomes.of(cases),
        skipped=cases.skipped,
        data_hash=cases.digest(),
        trained_on=sorted({*marks_of(cases), *(base.trained_on if base else [])}),
        base=_describe_base(base, cases) if base else None,
        surgical_lesion=_assess_lesion(lesion, cases) if recipe.learns_surgical_lesion else None,
        limits=_limits(cases, supplied is None, base),
    )
    return Version(card, predictor)


def _fewest(labels: Floats, horses: Integers) -> int:
    return min(len(np.unique(horses[labels == label])) for label in (0, 1))


def _check_outcomes(cases: Cases, horses: Integers) -> None:
    outcomes = Outcomes.of(cases)
    if min(outcomes.lived, outcomes.died) < FEWEST_OF_AN_OUTCOME:
        raise BadInputError(
            f"Training needs at least {FEWEST_OF_AN_OUTCOME} cases of each outcome. In these, "
            f"{outcomes.lived} lived and {outcomes.died} died."
        )
    if (fewest := _fewest(cases.lived, horses)) < FEWEST_OF_AN_OUTCOME:
        raise BadInputError(
            f"Training needs at least {FEWEST_OF_AN_OUTCOME} different horses of each outcome, and "
            f"one outcome has {fewest}. Rows with the same hospital_number, or the same full "
            "record, are one horse."
        )


def _options_for_adapting(options: TrainingOptions, base: Version) -> TrainingOptions:
    kept = {name: getattr(base.card.options, name) for name in ("encoding", "imputation")}
    for name, needed in {**kept, "solver": "newton", "penalty": "l2"}.items():
        if getattr(options, name) not in (needed, TrainingOptions.model_fields[name].default):
            cause = (
                f"Adapting {base.name} needs {name}={needed}. Leave {name} out, or use base=none."
            )
            raise BadInputError([Problem(("query", name), cause)])
    return options.model_copy(update=kept)


def _describe_base(base: Model, cases: Cases) -> Base:
    note = None
    if has_seen(base, cases):
        note = FLATTERED.replace("model", "base")
    elif isinstance(base, Version) and base.card.source == "supplied":
        # A card holds no rows, so a sheet that has grown since cannot be told from a new one.
        note = "If the base was trained on some of these cases, the figures flatter it."
    metrics, _ = figures(survival_of(base, cases), cases.lived, cases.horses())
    return Base(version=base.name, metrics=metrics, note=note)


def _assess_lesion(probability: Floats, cases: Cases) -> Assessment:
    known = ~np.isnan(cases.surgical_lesion)
    return assess(probability[known], cases.surgical_lesion[known], cases.horses()[known])


def _limits(cases: Cases, bundled: bool, base: Model | None) -> str:
    foals = int((cases.values[:, COLUMN[AGE.name]] == AGE.labels.index("young") + 1).sum())
    origin = "cases at one referral hospital in the 1980s" if bundled else "supplied cases"
    adapted = f", starting from the {base.name} model" if base else ""
    return (
        f"Learned from {len(cases):,} {origin} ({foals:,} known to be foals, "
        f"{cases.lived.mean():.0%} survived){adapted}, so it may not fit other horses: it supports "
        "a vet's judgement and must never decide surgery or euthanasia."
    )
