"""How people write what became of a horse, and whether its lesion needed surgery."""

import re
from dataclasses import dataclass

from colicast_data.codebook.spelling import bare_number, has_phrase, key, words_in

_LIVED = ("lived", "survived", "survivor", "discharged", "alive", "recovered")
_DIED = (
    *("died", "dead", "death", "deceased", "non survivor", "doa", "euthanized", "euthanised"),
    *("euthanased", "euthanasia", "euth", "pts", "put to sleep", "put down"),
)
_YES = ("yes", "y", "true")
_NO = ("no", "n", "false")
_HEDGES = frozenset(
    {"not", "no", "non", "never", "t", "if", "or", "declined", "refused", "recommended", "advised"}
    | {"offered", "considered", "discussed", "pending", "planned", "presumed", "possibly"}
    | {"false", "unlikely", "still", "later", "months", "years", "until", "only", "but", "then"}
    | {"passed", "slaughter", "slaughtered", "knacker", "abattoir", "destroyed", "shot", "hospice"}
)


@dataclass(frozen=True)
class Outcome:
    """A yes-or-no fact that is known only afterwards."""

    yes: tuple[str | int, ...]
    no: tuple[str | int, ...]
    labels: tuple[str, str]
    advice: str

    def read(self, text: str) -> bool | None:
        """Return None unless the text is a known word, perhaps with a remark that agrees."""
        if "?" in text:
            return None
        number, words = bare_number(text), words_in(text)
        sides = {True: self.yes, False: self.no}
        for side, known in sides.items():
            if number in known or key(text) in (key(word) for word in _texts(known)):
                return side
        said = {
            side: [
                word for word in _texts(known) if word in _LIVED + _DIED and has_phrase(words, word)
            ]
            for side, known in sides.items()
        }
        for side, found in said.items():
            starts = any(has_phrase(words[: word.count(" ") + 1], word) for word in found)
            # "Survived 2 hours" is a death.
            is_timed = words[:1] in (["survived"], ["lived"]) and re.search(r"\d", text)
            if starts and not is_timed and not said[not side] and _HEDGES.isdisjoint(words):
                return side
        return None


def _texts(known: tuple[str | int, ...]) -> list[str]:
    return [word for word in known if isinstance(word, str)]


_FATES = ("lived", "died")
_OUTCOME = Outcome(
    (*_LIVED, 1),
    (*_DIED, 2, 3, 0, -1),
    _FATES,
    "an outcome. Use lived (1), died (2 or 0) or euthanized (3)",
)

SURVIVAL = {
    "outcome": _OUTCOME,
    "survived": Outcome((*_LIVED, *_YES, 1), (*_DIED, *_NO, 0), _FATES, "yes (1) or no (0)"),
    "died": Outcome((*_LIVED, *_NO, 0), (*_DIED, *_YES, 1), _FATES, "yes (1) or no (0)"),
    "labels": _OUTCOME,
}
"""The columns that can say whether a horse lived. Each reads as 1 for lived."""

OUTCOMES = SURVIVAL | {
    "surgical_lesion": Outcome((*_YES, 1), (*_NO, 2, 0), ("yes", "no"), "yes (1) or no (2 or 0)")
}
