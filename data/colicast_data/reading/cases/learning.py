"""What a training adds to a codebook: the options that it was given, and the columns to learn."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace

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
from colicast_data.reading.cases.dates import shares
from colicast_data.reading.meaning.headings import Headings
from colicast_data.reading.options import LearningOptions, ReadingOptions
from colicast_data.reading.sources.requests import OTHER_KEYS

UNDECIDED = ("?",)
"""The levels of a column until its cells have been seen. Every cell reads as another level."""

_FEWEST_FOR_A_LEVEL, _FEWEST_FOR_A_FINDING = 5, 10
_NAME = re.compile(r"[^\W\d_]\w{0,39}")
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
            raise bad_option(
                "learn", option, f"is named {own.name}, as a finding already is. {_RENAME}"
            )
        headings = _without(headings, [own.heading]) | {own.heading: own.name}
    if len(findings) > MOST_FINDINGS:
        cause = f"makes {len(findings)} own findings, and a version holds {MOST_FINDINGS}."
        raise bad_option("learn", options.learn[-1], f"{cause} To forget one, ignore its column.")
    return codebook.with_additions(
        replace(old, findings=tuple(findings.values()), headings=headings)
    )


_RENAME = 'Rename the column, or give it a name with "HEADING=name".'


def _asked(option: str, known: Headings) -> OwnFinding:
    heading, _, name = (part.strip() for part in option.rpartition("="))
    if not (heading and re.fullmatch(r"\w+", name)):
        heading = option.strip()
        name = "_".join(re.findall(r"[^\W_]+", tidy(split_bracket(heading)[0])))
    name, usual = name.lower(), known.usual(heading[:LONGEST])
    if usual and (usual.target in OUTCOMES or usual.target not in known.codebook.fields):
        what = "is what the model estimates" if usual.target in OUTCOMES else "identifies the horse"
        raise bad_option("learn", option, f"{what}, so it cannot be a finding.")
    if not _NAME.fullmatch(name) or len(heading) > LONGEST or not key(heading):
        cause = f"needs a heading of up to {LONGEST} characters and a name of up to 40."
        cause += " The name starts with a letter."
        raise bad_option("learn", option, f"{cause} {_RENAME}")
    taken = known.usual(name)
    is_own = taken and taken.target in {own.name for own in known.codebook.additions.findings}
    if (
        name in _RESERVED
        or (name in known.codebook.fields and not is_own)
        or (taken and not is_own)
    ):
        cause = f"is named {name}, which already means {taken.target if taken else name}."
        raise bad_option("learn", option, f"{cause} Built-in findings need no learn. {_RENAME}")
    if name in known.targets and not is_own:
        raise bad_option(
            "learn", option, f"is named {name}, as another kind of column is. {_RENAME}"
        )
    return OwnFinding(name, heading, levels=UNDECIDED)


def decided(own: OwnFinding, cells: list[tuple[str, int]]) -> OwnFinding:
    """Tell what kind of finding a column is from its filled cells, each given with its horse."""

    def refusal(cause: str) -> BadInputError:
        return BadInputError([problem_in(None, own.heading, f"it cannot be learned: {cause}")])

    texts = Counter(text.strip() for text, _ in cells)
    if (horses := len({horse for _, horse in cells})) < _FEWEST_FOR_A_FINDING:
        raise refusal(
            f"{horses} horses with an outcome have it, and it needs {_FEWEST_FOR_A_FINDING}."
        )
    numbers = {text: found for text in texts if (found := quantity(text))}
    is_numeric = 2 * sum(texts[text] for text in numbers) > len(cells)
    may_be_dates = "date" in words_in(own.heading) or {len(text) for text in texts} == {8}
    if (may_be_dates or not is_numeric) and max(shares(list(texts))) > 0.5:
        raise refusal("it holds dates or times, which say nothing of the next horse.")
    if _is_an_id(
        own.heading, [q.number for q in numbers.values()] if is_numeric else [], len(texts), horses
    ):
        raise refusal("it is an id, which says nothing of the next horse.")
    if is_numeric:
        if len({found.number for found in numbers.values()}) == 1:
            raise refusal("every horse has the same value.")
        typed = Counter(found.unit for found in numbers.values() if found.unit).most_common(1)
        return replace(
            own, levels=(), unit=split_bracket(own.heading)[1] or (typed[0][0] if typed else "")
        )

    horses_with, keys = defaultdict(set), {text: word_key(text) for text in texts}
    for text, horse in cells:
        horses_with[keys[text.strip()]].add(horse)
    spelling = {keys[text]: text for text, _ in reversed(texts.most_common())}
    common = [
        word
        for word, its in horses_with.items()
        if len(its) >= _FEWEST_FOR_A_LEVEL and len(spelling[word]) <= LONGEST
    ]
    if 2 * sum(len(horses_with[word]) for word in common) < horses:
        raise refusal(
            f"it is free text or an id. Fewer than {_FEWEST_FOR_A_LEVEL} horses share each of most "
            "of its values."
        )
    if not 2 <= len(common) <= MOST_LEVELS:
        raise refusal(
            f"{len(common)} of its values are shared by {_FEWEST_FOR_A_LEVEL} horses or more. A "
            f"finding has 2 to {MOST_LEVELS} such levels. The option word can merge levels."
        )
    return replace(own, levels=tuple(sorted((spelling[word] for word in common), key=str.casefold)))


def _is_an_id(heading: str, numbers: list[float], different: int, horses: int) -> bool:
    if different < 0.9 * horses or any(number % 1 for number in numbers):
        return False
    counts_up = len(numbers) >= 30 and max(numbers) - min(numbers) < 1.2 * len(numbers)
    return counts_up or not _OF_AN_ID.isdisjoint(words_in(split_bracket(heading)[0])[-1:])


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
        raise BadInputError(
            f"A version remembers {MOST_WORDS} words and headings, and these are {count:,}."
        )
    if (count := sum(len(own.levels) for own in new.findings)) > MOST_LEVELS_IN_ALL:
        raise BadInputError(
            f"Own findings may have {MOST_LEVELS_IN_ALL} levels, and these have {count}."
        )
    return new


def _without(headings: dict[str, str], dropped: Iterable[str]) -> dict[str, str]:
    keys = set(map(key, dropped))
    return {heading: target for heading, target in headings.items() if key(heading) not in keys}
