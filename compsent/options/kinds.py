"""Options whose values are numbers or words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar, overload

from compsent.errors import InputError

T = TypeVar("T")


class Option(ABC, Generic[T]):
    """One option. It takes a value or its spelling, so `"8"` and `8` are the same."""

    def is_path(self, value: object) -> bool:
        """Whether this value of the option names a file or a folder."""
        return False

    def __init__(self, default: T, help: str) -> None:
        self.default, self.help = default, help

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The allowed values, in words."""

    @abstractmethod
    def parse(self, text: str) -> T:
        """The value that `text` spells. Raises ValueError if it is not allowed."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else vars(instance).get(self.name, self.default)

    def __set__(self, instance: object, value: object) -> None:
        try:
            vars(instance)[self.name] = self.parse(str(value).strip())
        except ValueError:
            raise InputError(f"option {self.name} must be {self.allowed}, not {value!r}") from None


class _Bounded(Option[T]):
    def __init__(self, default: T, help: str, *, low: float, high: float) -> None:
        super().__init__(default, help)
        self.low, self.high = low, high

    def check(self, number: float) -> None:
        if not self.low <= number <= self.high:
            raise ValueError(number)


class Integer(_Bounded[int]):
    """A whole number from `low` to `high`."""

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def parse(self, text: str) -> int:
        self.check(int(text))
        return int(text)


class Real(_Bounded[float]):
    """A number from `low` to `high`, which may be `math.inf`."""

    @property
    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def parse(self, text: str) -> float:
        self.check(float(text))
        return float(text)


class Size(_Bounded[int]):
    """A number of bytes, spelt `32768`, `32k` or `4M` (powers of 1,024)."""

    kilo = 1024

    @property
    def allowed(self) -> str:
        return f"a size from {self._spell(self.low)} to {self._spell(self.high)}"

    def parse(self, text: str) -> int:
        match = re.fullmatch(r"([\d.]+) ?([kmg]?)i?b?", text.lower())
        if not match:
            raise ValueError(text)
        size = float(match[1]) * self.kilo ** ["", "k", "m", "g"].index(match[2])
        self.check(size)
        return int(size)

    def _spell(self, size: float) -> str:
        power = sum(size >= self.kilo**power for power in (1, 2, 3))
        return f"{size / self.kilo**power:g}{['', 'k', 'M', 'G'][power]}"


class Choice(Option[str]):
    """One of a few words."""

    def __init__(self, default: str, help: str, *, choices: Sequence[str]) -> None:
        super().__init__(default, help)
        self.choices = choices

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.choices)

    def parse(self, text: str) -> str:
        return self.choices[self.choices.index(text.lower())]


class Flag(Option[bool]):
    """True or false."""

    @property
    def allowed(self) -> str:
        return "true or false"

    def parse(self, text: str) -> bool:
        return ["false", "no", "0", "true", "yes", "1"].index(text.lower()) >= 3


class OrWord(Option[T | str]):
    """Another option's values, or a word such as `auto`. The first word is the default."""

    def __init__(self, option: Option[T], *words: str) -> None:
        super().__init__(words[0], option.help)
        self.option, self.words = option, words

    def is_path(self, value: object) -> bool:
        return value not in self.words and self.option.is_path(value)

    @property
    def allowed(self) -> str:
        return f"{', '.join(self.words)} or {self.option.allowed}"

    def parse(self, text: str) -> T | str:
        return text.lower() if text.lower() in self.words else self.option.parse(text)
