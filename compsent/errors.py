"""The error that users can mend themselves, and wording that messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad usage or input. The message is one line that names the place and the remedy."""


class ModelWarning(UserWarning):
    """Something to know about a model file that was written or read."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: its near matches, or else every choice."""
    choices = sorted(known)
    if near := get_close_matches(name.lower(), choices):
        return f"did you mean {' or '.join(near)}?"
    return f"choose from {', '.join(choices)}" if choices else "there are none"


def describe(error: BaseException) -> str:
    """Any exception as one line."""
    message = " ".join(str(error).split())
    if isinstance(error, InputError):
        return message
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
