"""How people write what became of a horse, and whether its lesion needed surgery."""

import re
from dataclasses import dataclass

from colicast_data.codebook.spelling import bare_number, has_phrase, key, words_in

_FATES = ("lived", "died")
_LIVED = ("lived", "survived", "survivor", "discharged", "alive", "recovered")
_DIED = (
    *("died", "dead", "death", "deceased", "non survivor", "doa", "euthanized", "euthanised"),
    *("euthanased", "euthanasia", "euth", "pts", "put to sleep", "put down"),
)
_YES = ("yes", "y", "true")
_NO = ("no", "n", "false")
# Words that may turn a remark round. "t" is what is left of "didn't".
_HEDGES = frozenset(
    {"not", "no", "non", "never", "t", "if", "or", "declined", "refused", "recommended", "advised"}
    | {"offered", "considered", "discussed", "pending", "planned", "presumed", "possibly"}
    | {"false", "unlikely", "still", "later", "months", "years", "until", "only", "but", "then"}
    | {"passed", "slaughter", "slaughtered", "knacker", "abattoir", "destroyed", "shot", "hospice"}
)
_DYING = ("die", "dies", "dying", "palliative")
_SPANS = frozenset(
    {"minutes", "hour", "hours", "night", "overnight", "day", "days", "week", "weeks"}
    | {"anaesthesia", "anesthesia", "anaesthetic", "anesthetic"}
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
        said = {bare_number(text), key(text)}
        for side, known in ((True, self.yes), (False, self.no)):
            if any((key(word) if isinstance(word, str) else word) in said for word in known):
                return side
        return _fate_in_a_remark(text) if self.labels == _FATES else None


def _fate_in_a_remark(text: str) -> bool | None:
    """Read `PTS on table`: it starts with a fate, and nothing after that puts it in doubt."""
    words = words_in(text)
    if not _HEDGES.isdisjoint(words) or _is_only_for_a_while(text, words):
        return None
    for lived, fates, opposites in ((True, _LIVED, _DIED + _DYING), (False, _DIED, _LIVED)):
        starts_with_it = any(words[: len(fate.split())] == fate.split() for fate in fates)
        if starts_with_it and not any(has_phrase(words, fate) for fate in opposites):
            return lived
    return None


def _is_only_for_a_while(text: str, words: list[str]) -> bool:
    """A horse that "survived 2 hours" or "survived surgery" may have died before going home."""
    if not words or words[0] not in ("survived", "lived", "alive", "recovered"):
        return False
    return words[1:] == ["surgery"] or not _SPANS.isdisjoint(words) or bool(re.search(r"\d", text))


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
