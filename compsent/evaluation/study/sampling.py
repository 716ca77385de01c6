"""How much of each corpus a study draws, and how often."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self

from compsent.errors import InputError

Shots = int | Literal["all"]
"""Training documents a class."""

MAX_REPEATS = 1000


@dataclass(frozen=True)
class Sampling:
    """How each corpus is drawn from."""

    shots: tuple[Shots, ...] = ("all",)  # in rising order
    repeats: int = 1
    test_size: int | None = None
    folds: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"--repeats must be from 1 to {MAX_REPEATS}, not {self.repeats}")
        if self.test_size is not None and self.test_size < 1:
            raise InputError(f"--test-size must be 1 or more, not {self.test_size}")

    @classmethod
    def named(cls, shots: str | int | Iterable[str | int] = "all", **others: Any) -> Self:
        """The sampling that users' options describe."""
        parts = str(shots).split(",") if isinstance(shots, str | int) else shots
        words = {str(part).strip().lower() for part in parts} - {""}
        if not words or not all(w == "all" or (w.isdecimal() and int(w) > 0) for w in words):
            raise InputError(f"--shots takes numbers from 1, and all, as in 5,20,all; not {shots}")
        sizes: list[Shots] = [*sorted({int(word) for word in words - {"all"}})]
        return cls((*sizes, "all") if "all" in words else tuple(sizes), **others)
