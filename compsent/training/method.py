"""The choices about training that hold for every backend."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, get_args

from compsent.corpus import Cleaning
from compsent.errors import InputError, suggest
from compsent.estimator import CrossEntropyEstimator
from compsent.training.polarity import usual_positive

Rule = Literal["learnt", "best", "median"]


@dataclass(frozen=True)
class Method:
    """How to clean, train and decide."""

    protocol: Literal["default", "paper"] = "default"
    rule: Rule = "learnt"
    cleaning: Cleaning = field(default_factory=Cleaning)
    near_copies: bool = True  # whether they form groups, as exact ones always do
    positive: object = None  # of two classes; by default, the one whose name says so
    case_is_given: bool = False  # by the user, so that it holds for every backend

    @classmethod
    def named(
        cls,
        protocol: Any = "default",
        *,
        rule: Any = None,
        clean: Any = "default",
        case: Any = None,
        copies: Any = "near",
        positive: object = None,
    ) -> Self:
        """The method that users' options describe."""
        paper = protocol == "paper"
        rule = rule or ("median" if paper else "learnt")
        _check("protocol", protocol, ("default", "paper"))
        _check("rule", rule, get_args(Rule))
        _check("clean", clean, ("default", "none"))
        _check("copies", copies, ("near", "exact"))
        if clean == "default":
            cleaning = Cleaning(case or ("upper" if paper else "lower"))
        elif case in (None, "keep"):
            cleaning = Cleaning("keep", strip_html=False, enabled=False)
        else:
            raise InputError(f"--clean none keeps the letter case, so drop --case {case}")
        return cls(protocol, rule, cleaning, copies == "near", positive, case_is_given=bool(case))

    @property
    def paper(self) -> bool:
        return self.protocol == "paper"

    def for_backend(self, estimator: CrossEntropyEstimator) -> Self:
        """With the cleaning that this backend's texts get."""
        if estimator.keeps_case and not self.case_is_given:
            return replace(self, cleaning=replace(self.cleaning, case="keep"))
        return self

    def positive_among(self, classes: Sequence[object]) -> int | None:
        """The positive class's position, or None unless there are two classes."""
        if self.positive is None:
            return usual_positive(classes) if len(classes) == 2 else None
        if len(classes) != 2:
            raise InputError(f"--positive needs two classes, not {len(classes)}; drop it")
        names, wanted = [str(label) for label in classes], str(self.positive)
        for spelling in (str, str.casefold):
            if spelling(wanted) in (spelt := list(map(spelling, names))):
                return spelt.index(spelling(wanted))
        raise InputError(f"--positive: there is no class {wanted!r}; {suggest(wanted, names)}")


def _check(option: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        choices = f"{', '.join(allowed[:-1])} or {allowed[-1]}"
        raise InputError(f"{option} must be {choices}, not {value!r}")
