"""Faults and doubts as text for a terminal. The ways to settle a doubt are flags to paste."""

import shlex
from collections.abc import Sequence

from colicast_data.problems import BadInputError, Choice, Problem, counted, printable


def describe_refusal(error: BadInputError) -> str:
    plain = [problem["msg"] for problem in error.problems if not problem.get("choices")]
    return "\n".join([*plain, *doubt_lines(error.problems)])


def doubt_lines(problems: Sequence[Problem]) -> list[str]:
    doubts = [problem for problem in problems if problem.get("choices")]
    if not doubts:
        return []
    lines = [f"{counted(len(doubts), 'doubt')} to settle. Add one of the flags under each."]
    for doubt in doubts:
        lines += ["", doubt["msg"], *(f"  {_flag(choice)}" for choice in doubt["choices"])]
    return lines


def _flag(choice: Choice) -> str:
    if choice["option"] == "codes":
        return "--codes"
    return f"--{choice['option']} {shlex.quote(printable(' '.join(choice['value'].split())))}"
