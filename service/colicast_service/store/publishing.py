"""Prepare a new version and publish it in the store, for `/train` and `colicast train`."""

from typing import NamedTuple

from pydantic import Field

from colicast_data.cases import Cases
from colicast_data.reading_options import Columns
from colicast_model import artifact
from colicast_model.card import Card
from colicast_model.model import Version
from colicast_model.options import TrainingOptions
from colicast_model.training import train
from colicast_service.activation import doubts_about, reasons_to_keep
from colicast_service.store.catalogue import StoredCard
from colicast_service.store.errors import DamagedError, NoSuchVersionError
from colicast_service.store.versions import Store


class TrainingAnswer(StoredCard):
    reason: str | None = Field(description="Why it was not activated, and how to do so anyway.")
    columns: Columns | None = Field(description="null unless the cases came in a table.")


class Trained(NamedTuple):
    card: Card
    artifact: bytes
    doubts: list[str]
    columns: Columns | None


def named_base(store: Store, options: TrainingOptions) -> Version | None:
    return None if options.base in ("auto", "none") else store.load(options.base)


def prepare(
    cases: Cases | None, columns: Columns | None, options: TrainingOptions, base: Version | None
) -> Trained:
    """Do the long part. It touches no store, so a failed or killed training changes nothing."""
    version = train(cases, options.alone(), base)
    doubts = list(doubts_about(version.card, cases))
    return Trained(version.card, artifact.dumps(version), doubts, columns)


def publish(store: Store, trained: Trained) -> TrainingAnswer:
    card = store.add(trained.artifact).card

    def objections(active: str | None) -> list[str]:
        return trained.doubts + (
            list(reasons_to_keep(store.load(active).card, card)) if active else []
        )

    if card.options.activate == "never":
        reasons = ["activate=never was given."]
    else:
        try:
            reasons = store.activate(
                card.version, objections if card.options.activate == "auto" else None
            )
        except (DamagedError, NoSuchVersionError) as error:
            reasons = [f"It cannot be compared with the active version. {error}"]
    how = (
        f"To activate it anyway, run `colicast models activate {card.version}`, "
        "or PUT its version to /models/active."
    )
    reason = " ".join([*reasons, how]) if reasons else None
    return TrainingAnswer(**dict(card), active=not reasons, reason=reason, columns=trained.columns)


def first_artifact(name: str) -> bytes:
    """Train the version that an empty store starts with."""
    version = train(None, TrainingOptions())
    card = version.card.model_copy(update={"version": name})
    return artifact.dumps(Version(card, version.predictor))
