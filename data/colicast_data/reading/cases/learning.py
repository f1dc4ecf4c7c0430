"""What a training adds to a codebook: the options that it was given, and the columns to learn."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace
from statistics import mode

from colicast_data.codebook.additions import (
    MOST_FINDINGS,
    MOST_LEVELS,
    MOST_LEVELS_IN_ALL,
    MOST_WORDS,
    Additions,
    OwnFinding,
    Word,
)
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.outcomes import OUTCOMES
from colicast_data.codebook.spelling import (
    LONGEST,
    key,
    quantity,
    split_bracket,
    tidy,
    word_key,
    words_in,
)
from colicast_data.problems import BadInputError, bad_option, problem_in
from colicast_data.reading.cases.dates import mostly_holds
from colicast_data.reading.meaning.headings import Headings, can_be_named
from colicast_data.reading.options import LearningOptions, ReadingOptions
from colicast_data.reading.sources.requests import OTHER_KEYS

UNDECIDED = ("?",)
"""The levels of a column until its cells have been seen. Every cell reads as another level."""

_FEWEST_FOR_A_LEVEL, _FEWEST_FOR_A_FINDING = 5, 10
_LEAST_SHARE_OF_AN_ID = 0.9
"""An id has nearly as many different values as there are horses."""
_NAME = re.compile(r"[^\W\d_]\w{0,39}")
_RENAME = 'Rename the column, or give it a name with "HEADING=name".'
_RESERVED = {*OTHER_KEYS, "features", "instances"}
_OF_AN_ID = {"id", "no", "nr", "number", "ref", "microchip", "chip", "passport", "phone", "invoice"}


def with_columns_to_learn(
    codebook: Codebook, options: LearningOptions, kept: Container[str]
) -> Codebook:
    """Add the findings that `learn` names. All levels are open again, but for those of the `kept`.

    A finding whose column is ignored is forgotten.
    """
    old, ignored = codebook.additions, set(map(key, options.ignore))
    findings = {
        own.name: replace(own, levels=UNDECIDED) if own.levels and own.name not in kept else own
        for own in old.findings
        if own.name in kept or key(own.heading) not in ignored
    }
    forgotten = {own.name for own in old.findings} - findings.keys()
    headings = {h: t for h, t in old.headings.items() if split_bracket(t)[0] not in forgotten}
    known = Headings(codebook, ReadingOptions())
    for option in options.learn:
        own = _asked(option, known)
        if key(findings.setdefault(own.name, own).heading) != key(own.heading):
            cause = f"is named {own.name}, as a finding already is."
            raise bad_option("learn", option, f"{cause} {_RENAME}")
        headings = _without(headings, [own.heading]) | {own.heading: own.name}
    if len(findings) > MOST_FINDINGS:
        cause = f"makes {len(findings)} own findings, and a version holds {MOST_FINDINGS}."
        raise bad_option("learn", options.learn[-1], f"{cause} To forget one, ignore its column.")
    new = replace(old, findings=tuple(findings.values()), headings=headings)
    return codebook.with_additions(new)


def _asked(option: str, known: Headings) -> OwnFinding:
    """Read `HEADING` or `HEADING=name`."""
    heading, _, name = (part.strip() for part in option.rpartition("="))
    if not (heading and re.fullmatch(r"\w+", name)):
        heading = option.strip()
        name = "_".join(re.findall(r"[^\W_]+", tidy(split_bracket(heading)[0])))
    own = OwnFinding(name.lower(), heading, levels=UNDECIDED)
    if cause := _why_not_the_column(own, known) or _why_not_the_name(own, known):
        raise bad_option("learn", option, cause)
    return own


def _why_not_the_column(own: OwnFinding, known: Headings) -> str | None:
    usual = known.usual(own.heading)
    if usual and usual.target in OUTCOMES:
        return "is what the model estimates, so it cannot be a finding."
    if usual and usual.target not in known.codebook.fields:
        return "identifies the horse, so it cannot be a finding."
    return None


def _why_not_the_name(own: OwnFinding, known: Headings) -> str | None:
    name, taken = own.name, known.usual(own.name)
    if not _NAME.fullmatch(name) or not can_be_named(own.heading):
        limits = f"needs a heading of up to {LONGEST} characters and a name of up to 40."
        return f"{limits} The name starts with a letter. {_RENAME}"
    learned = {finding.name for finding in known.codebook.additions.findings}
    if taken and taken.target in learned:
        return None
    if taken or name in _RESERVED:
        cause = f"is named {name}, which already means {taken.target if taken else name}."
        return f"{cause} Built-in findings need no learn. {_RENAME}"
    if name in known.targets:
        return f"is named {name}, as another kind of column is. {_RENAME}"
    return None


def decided(own: OwnFinding, cells: list[tuple[str, int]]) -> OwnFinding:
    """Tell what kind of finding a column is from its filled cells, each given with its horse."""
    texts = Counter(text.strip() for text, _ in cells)
    if (horses := len({horse for _, horse in cells})) < _FEWEST_FOR_A_FINDING:
        cause = (
            f"it needs {_FEWEST_FOR_A_FINDING} horses that have it and an outcome, not {horses}."
        )
        raise _refusal(own, cause)
    quantities = {text: found for text in texts if (found := quantity(text))}
    is_numeric = 2 * sum(texts[text] for text in quantities) > len(cells)
    numbers = [found.number for found in quantities.values()] if is_numeric else []
    may_be_dates = "date" in words_in(own.heading) or set(map(len, texts)) == {len("YYYYMMDD")}
    if (may_be_dates or not is_numeric) and mostly_holds(list(texts)):
        raise _refusal(own, "it holds dates or times, which say nothing of the next horse.")
    if len(texts) >= _LEAST_SHARE_OF_AN_ID * horses and _looks_like_an_id(own.heading, numbers):
        raise _refusal(own, "it is an id, which says nothing of the next horse.")
    if not is_numeric:
        return replace(own, levels=_levels(own, cells, horses))
    if len(set(numbers)) == 1:
        raise _refusal(own, "every horse has the same value.")
    typed = [found.unit for found in quantities.values() if found.unit]
    return replace(own, levels=(), unit=split_bracket(own.heading)[1] or mode(typed or [""]))


def _levels(own: OwnFinding, cells: list[tuple[str, int]], horses: int) -> tuple[str, ...]:
    """Return the words that enough horses share, each in its commonest spelling."""
    texts = Counter(text.strip() for text, _ in cells)
    word_of = {text: word_key(text) for text in texts}
    spelling = {word_of[text]: text for text, _ in reversed(texts.most_common())}
    horses_with = Counter(word for word, _ in {(word_of[t.strip()], horse) for t, horse in cells})
    common = {
        text: horses_with[word]
        for word, text in spelling.items()
        if horses_with[word] >= _FEWEST_FOR_A_LEVEL and len(text) <= LONGEST
    }
    if 2 * sum(common.values()) < horses:
        cause = f"Fewer than {_FEWEST_FOR_A_LEVEL} horses share each of most of its values."
        raise _refusal(own, f"it is free text or an id. {cause}")
    if not 2 <= len(common) <= MOST_LEVELS:
        raise _refusal(
            own,
            f"{len(common)} of its values are shared by {_FEWEST_FOR_A_LEVEL} horses or more. A "
            f"finding has 2 to {MOST_LEVELS} such levels. The option word can merge levels.",
        )
    return tuple(sorted(common, key=str.casefold))


def _looks_like_an_id(heading: str, numbers: list[float]) -> bool:
    """Its heading ends as an id's does, or it holds whole numbers that count up with few gaps."""
    if any(number % 1 for number in numbers):
        return False
    counts_up = len(numbers) >= 30 and max(numbers) - min(numbers) < 1.2 * len(numbers)
    return counts_up or not _OF_AN_ID.isdisjoint(words_in(split_bracket(heading)[0])[-1:])


def _refusal(own: OwnFinding, cause: str) -> BadInputError:
    return BadInputError([problem_in(None, own.heading, f"it cannot be learned: {cause}")])


def remembering(old: Additions, options: ReadingOptions, words: Iterable[Word]) -> Additions:
    """Add a training's options to those remembered, in place of any that they override."""
    pairs = (assignment.rpartition("=") for assignment in options.column)
    assigned = {heading.strip(): target.strip().lower() for heading, _, target in pairs}
    learned = {own.heading: own.name for own in old.findings}
    headings = _without(old.headings, [*assigned, *options.ignore]) | learned | assigned
    by_text = {(key(word.heading), word_key(word.text)): word for word in (*old.words, *words)}
    ignored = {key(heading): heading[:LONGEST] for heading in (*old.ignored, *options.ignore)}
    new = Additions(old.findings, headings, tuple(by_text.values()), tuple(ignored.values()))
    if (count := len(new.headings) + len(new.words) + len(new.ignored)) > MOST_WORDS:
        limit = f"A version remembers {MOST_WORDS} words and headings"
        raise BadInputError(f"{limit}, and these are {count:,}.")
    if (count := sum(len(own.levels) for own in new.findings)) > MOST_LEVELS_IN_ALL:
        limit = f"Own findings may have {MOST_LEVELS_IN_ALL} levels"
        raise BadInputError(f"{limit}, and these have {count}.")
    return new


def _without(headings: dict[str, str], dropped: Iterable[str]) -> dict[str, str]:
    keys = set(map(key, dropped))
    return {heading: target for heading, target in headings.items() if key(heading) not in keys}
