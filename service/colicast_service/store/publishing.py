"""Put a new version in the store, and into use if it should be."""

from contextlib import suppress
from typing import Self

from pydantic import Field

from colicast_data.reading.options import Columns
from colicast_model.audit.groups import Group
from colicast_model.operations.options import TrainOptions
from colicast_model.operations.train import Trained, train
from colicast_model.training.activation import IN_FAVOUR, reasons_to_keep
from colicast_model.version import Version
from colicast_service.store.catalogue import StoredCard
from colicast_service.store.errors import DamagedError, NoSuchVersionError
from colicast_service.store.versions import ACTIVE, Store


class TrainingAnswer(StoredCard):
    reasons: list[str] = Field(description="Why it was activated, or why not.")
    reason: str = Field(description="The same in one text, with how to activate it anyway.")
    groups: list[Group] | None = Field(description="null unless `by` was given.")
    columns: Columns | None = Field(description="null unless the cases came in a table.")

    @classmethod
    def of(cls, trained: Trained, active: bool, reasons: list[str], advice: str) -> Self:
        return cls(
            **dict(trained.version.card),
            active=active,
            reasons=reasons,
            reason=" ".join(reasons if active else [*reasons, advice]),
            groups=trained.groups,
            columns=trained.columns,
        )


def base_and_active(store: Store, options: TrainOptions) -> tuple[Version | None, Version | None]:
    """Return the base that the options name, and the active version."""
    base = None if options.base in ("auto", "none") else store.load(options.base)
    with suppress(DamagedError, NoSuchVersionError):
        return base, store.load(ACTIVE)
    return base, None


def publish(store: Store, trained: Trained) -> TrainingAnswer:
    version = store.add(trained.artifact)
    wish = version.card.options.activate

    def objections(active: str | None) -> list[str]:
        against_the_active = reasons_to_keep(store.load(active), version) if active else ()
        return [*trained.objections, *against_the_active]

    as_asked = [f"activate={wish} was given.", *version.card.objections]
    if wish == "never":
        against = as_asked
    else:
        try:
            against = store.activate(version.name, objections if wish == "auto" else None)
        except (DamagedError, NoSuchVersionError) as error:
            against = [f"It cannot be compared with the active version. {error}"]
    in_favour = [IN_FAVOUR] if wish == "auto" else as_asked
    how = (
        f"To activate it anyway, run `colicast models activate {version.name}`, "
        "or PUT its version to /models/active."
    )
    return TrainingAnswer.of(trained, not against, against or in_favour, how)


def first_artifact(name: str) -> bytes:
    """Train the version that an empty store starts with."""
    return train([], TrainOptions(), name=name).artifact
