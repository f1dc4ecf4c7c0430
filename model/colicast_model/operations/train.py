"""Train: labelled cases to a new version, with its card and any objections to using it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import NamedTuple

import numpy as np

from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.colic.bundled import are_public, bundled
from colicast_data.colic.findings import COLIC
from colicast_data.limits import UNLIMITED, Limits
from colicast_data.problems import BadInputError, bad_option
from colicast_data.reading.cases.cases import Cases
from colicast_data.reading.cases.labelled import Labelled, read_cases_to_learn
from colicast_data.reading.options import Columns
from colicast_data.reading.sources.opening import Source
from colicast_model import artifact
from colicast_model.audit.auditing import audit
from colicast_model.audit.comparison import Comparison, compare
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.groups import Group
from colicast_model.audit.intervals import FEWEST_OF_AN_OUTCOME, fewest_horses
from colicast_model.audit.metrics import Metrics, figures
from colicast_model.operations.evaluate import groups_of
from colicast_model.operations.options import TrainOptions
from colicast_model.predictor.scoring import Predictor
from colicast_model.training import activation, own_findings
from colicast_model.training.card import Base, Card, OwnFindings, facts_about, limits_of
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions
from colicast_model.training.validation import estimates_of, held_out_estimates
from colicast_model.version import Model, Version, bundled_model, flattery, signatures_of

FEWEST_TO_TRAIN = 5


class Trained(NamedTuple):
    version: Version
    artifact: bytes
    objections: list[str]
    """Those that hold whichever version it would replace."""
    groups: list[Group] | None
    columns: Columns | None


def train(
    sources: Sequence[Source],
    options: TrainOptions,
    named_base: Version | None = None,
    active: Version | None = None,
    limits: Limits = UNLIMITED,
    name: str | None = None,
) -> Trained:
    """Train on the sources, or else the bundled cases. `named_base` is `options.base`."""
    labelled = _cases(sources, options, named_base, active, limits)
    cases, method = labelled.cases, options.alone()
    _check_outcomes(cases)
    if named_base:
        method = _method_for_adapting(method, named_base)
    base = named_base or _automatic_base(cases, method)
    recipe = _recipe(cases, method, base)
    predictor, held_out = recipe.fit(cases), _held_out(recipe, cases)
    groups = groups_of(held_out, cases)
    is_default = not named_base and _is_default(method, cases)
    evidence = activation.Evidence(
        held_out,
        held_out if is_default else _held_out_by_default(method, cases),
        estimates_of(bundled_model(TrainingOptions()).predictor, cases),
    )
    objections = [*own_findings.giveaways(predictor, cases), *activation.objections(evidence)]

    created = datetime.now(UTC)
    unadapted = _unadapted(base, cases) if base else None
    card = Card(
        **dict(audit(held_out, held_out=True, flattery=unadapted.note if unadapted else None)),
        **facts_about(labelled, predictor.idle),
        notes=[*labelled.notes, *_lost(active, predictor)],
        limits=limits_of(cases, not sources, base.name if base else None),
        version=name or f"{created:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}",
        created=created,
        source="supplied" if sources else "bundled",
        options=method,
        c=predictor.death.c,
        converged=predictor.death.converged,
        data_hash=cases.digest(),
        trained_on=sorted({*signatures_of(cases), *(base.trained_on if base else [])}),
        last_case=_last_case(cases, base),
        base=unadapted,
        own_findings=_own_findings(recipe, predictor, cases, held_out),
        previous=_against(active, held_out, cases) if active else None,
        objections=objections,
    )
    version = Version(card, predictor)
    if active:
        card.objections = [*objections, *activation.reasons_to_keep(active, version)]
    if len(content := artifact.dumps(version)) > artifact.MAX_BYTES:
        raise BadInputError("The version's own findings and words take over 1 MiB. Name fewer.")
    return Trained(version, content, objections, groups, labelled.columns)


def _cases(
    sources: Sequence[Source],
    options: TrainOptions,
    base: Version | None,
    active: Version | None,
    limits: Limits,
) -> Labelled:
    """Read the cases with the words that the base, or else the active version, remembers."""
    earlier = base or active
    codebook = earlier.predictor.codebook if earlier else COLIC
    if sources:
        kept = base.predictor.preparation.seen if base else ()
        return read_cases_to_learn(sources, codebook, options, limits, kept)
    if options.learn or options.by or options.word or options.column:
        raise BadInputError("The options learn, by, word and column are about a table. Send one.")
    labelled = bundled(options.split)
    return labelled._replace(cases=labelled.cases.under(codebook))


def _check_outcomes(cases: Cases) -> None:
    lived = int(cases.lived.sum())
    if min(lived, len(cases) - lived) < FEWEST_TO_TRAIN:
        raise BadInputError(
            f"Training needs at least {FEWEST_TO_TRAIN} cases of each outcome. In these, "
            f"{lived} lived and {len(cases) - lived} died."
        )
    if (fewest := fewest_horses(cases.lived, cases.horses)) < FEWEST_TO_TRAIN:
        raise BadInputError(
            f"Training needs at least {FEWEST_TO_TRAIN} different horses of each outcome, and one "
            f"outcome has {fewest}. Rows with the same id, number or name, or the same full "
            "record, are one horse."
        )


def _method_for_adapting(method: TrainingOptions, base: Version) -> TrainingOptions:
    kept = {name: getattr(base.card.options, name) for name in ("encoding", "imputation")}
    for name, needed in {**kept, "solver": "newton", "penalty": "l2"}.items():
        given, default = getattr(method, name), TrainingOptions.model_fields[name].default
        if given not in (needed, default):
            cause = f"does not fit: adapting {base.name} needs {name}={needed}."
            raise bad_option(name, given, f"{cause} Leave it out, or use base=none.")
    return method.model_copy(update=kept)


def _automatic_base(cases: Cases, method: TrainingOptions) -> Model | None:
    if method.base != "auto" or method.unusual() or are_public(cases):
        return None
    return bundled_model(_default(method))


def _default(method: TrainingOptions) -> TrainingOptions:
    return TrainingOptions(imputation=method.imputation, seed=method.seed)


def _is_default(method: TrainingOptions, cases: Cases) -> bool:
    """Public cases get no base by default, so for them base=none changes nothing."""
    return not (method.unusual() or method.c) and (method.base == "auto" or are_public(cases))


def _recipe(cases: Cases, method: TrainingOptions, base: Model | None) -> Recipe:
    known = ~np.isnan(cases.surgical_lesion)
    fewest = fewest_horses(cases.surgical_lesion[known], cases.horses[known])
    predictor = base.predictor if base else None
    return Recipe(method, predictor, learns_surgical_lesion=fewest >= FEWEST_OF_AN_OUTCOME)


def _held_out_by_default(method: TrainingOptions, cases: Cases) -> Estimates:
    default = _default(method)
    return _held_out(_recipe(cases, default, _automatic_base(cases, default)), cases)


def _held_out(recipe: Recipe, cases: Cases) -> Estimates:
    """Leave out the estimates of a surgical lesion if they are only the base's."""
    estimates = held_out_estimates(recipe, cases)
    return estimates if recipe.learns_surgical_lesion else replace(estimates, lesion_estimate=None)


def _metrics(estimates: Estimates) -> Metrics:
    return figures(estimates.survival, estimates.lived, estimates.horses)[0]


def _unadapted(base: Model, cases: Cases) -> Base:
    metrics = _metrics(estimates_of(base.predictor, cases))
    return Base(version=base.name, metrics=metrics, note=flattery(base, cases, "The base"))


def _against(active: Version, held_out: Estimates, cases: Cases) -> Comparison:
    theirs = estimates_of(active.predictor, cases).survival
    return compare(active.name, theirs, held_out, flattery(active, cases, "That version"))


def _lost(active: Version | None, predictor: Predictor) -> list[str]:
    had = active.predictor.preparation.seen if active else ()
    lost = ", ".join(name for name in had if name not in predictor.preparation.seen)
    note = f"These cases did not teach it what the active version knows of: {lost}."
    return [note] if lost else []


def _last_case(cases: Cases, base: Model | None) -> date | None:
    if np.isnan(cases.days).any():
        return None
    last = date.fromordinal(int(cases.days.max()))
    return max(last, base.supplied_until or last) if base else last


def _own_findings(
    recipe: Recipe, predictor: Predictor, cases: Cases, held_out: Estimates
) -> OwnFindings | None:
    if not (odds_ratios := list(own_findings.odds_ratios(predictor, cases))):
        return None
    without = replace(cases, values=cases.values.copy())
    without.values[:, POSITIONAL:] = np.nan
    estimates = held_out_estimates(replace(recipe, learns_surgical_lesion=False), without)
    return OwnFindings(
        odds_ratios=odds_ratios, metrics=_metrics(held_out), metrics_without=_metrics(estimates)
    )
