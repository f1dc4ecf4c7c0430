"""The store's versions as the doors show them."""

from pydantic import BaseModel, Field

from colicast_model.training.card import Card
from colicast_service.store.errors import DamagedError
from colicast_service.store.versions import Store


class StoredCard(Card):
    active: bool


class Catalogue(BaseModel):
    active: str | None
    models: list[StoredCard] = Field(description="Newest first.")
    damaged: list[str] = Field(description="What is wrong with any file that does not open.")


def card_of(store: Store, name: str) -> StoredCard:
    card = store.load(name).card
    return StoredCard(**dict(card), active=card.version == _active(store, []))


def catalogue_of(store: Store) -> Catalogue:
    cards, damaged = store.cards()
    active = _active(store, damaged)
    models = [StoredCard(**dict(card), active=card.version == active) for card in cards]
    return Catalogue(active=active, models=models, damaged=damaged)


def _active(store: Store, damaged: list[str]) -> str | None:
    """A damaged pointer must not hide the versions, since choosing one is how to mend it."""
    try:
        return store.active_name()
    except DamagedError as error:
        damaged.append(str(error))
        return None
