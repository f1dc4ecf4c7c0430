"""The two things that a model estimates, and the words for each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    event: str
    """What a vet acts on."""
    is_flipped: bool
    """Whether the event is the opposite of what is estimated."""
    had_event: str
    had_none: str
    action: str
    coding: str
    """What 1 means in the outcome's column."""


SURVIVAL = Target(
    name="survival",
    event="death",
    is_flipped=True,
    had_event="died",
    had_none="lived",
    action="referral or closer care",
    coding="lived",
)
LESION = Target(
    name="a surgical lesion",
    event="surgical lesion",
    is_flipped=False,
    had_event="had a surgical lesion",
    had_none="had no surgical lesion",
    action="referral for a surgical opinion",
    coding="that the lesion was surgical",
)
