"""The choices about training that hold for every backend."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, get_args

from compsent.corpus import Cleaning
from compsent.errors import InputError, suggest
from compsent.estimator import CrossEntropyEstimator
from compsent.measures import Metric, Sizes, has_rare_class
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
    metric: Metric | None = None  # what thresholds are tuned for
    precision: float | None = None  # what the labels that are given must reach
    multi_label: bool = False  # which the data decides: see `suited_to`
    calibrated: bool = False  # whether an evaluation wants probabilities, and not only labels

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
        metric: Any = None,
        precision: float | None = None,
    ) -> Self:
        """The method that users' options describe."""
        paper = protocol == "paper"
        rule = rule or ("median" if paper else "learnt")
        _check("protocol", protocol, ("default", "paper"))
        _check("rule", rule, get_args(Rule))
        _check("clean", clean, ("default", "none"))
        _check("copies", copies, ("near", "exact"))
        _check("metric", metric or "accuracy", get_args(Metric))
        if precision is not None and not 0 < precision < 1:
            raise InputError(f"precision must be between 0 and 1, such as 0.95, not {precision:g}")
        if clean == "default":
            cleaning = Cleaning(case or ("upper" if paper else "lower"))
        elif case in (None, "keep"):
            cleaning = Cleaning("keep", strip_html=False, enabled=False)
        else:
            raise InputError(f"--clean none keeps the letter case, so drop --case {case}")
        return cls(
            protocol, rule, cleaning, copies == "near", positive, bool(case), metric, precision
        )

    def suited_to(self, classes: Sequence[object], *, multi_label: bool) -> Self:
        """For data with these classes. Options that cannot apply to it are refused."""
        method = replace(self, multi_label=multi_label)
        method.check_metric(classes)
        is_unused = self.precision is None and self.metric not in ("f1", "average_precision")
        if self.positive is not None and is_unused and (multi_label or len(classes) != 2):
            raise InputError("--positive needs two classes, --metric f1 or --precision; drop it")
        method.named_among(classes)
        return method

    def check_metric(self, classes: Sequence[object]) -> None:
        """Refuse one that these classes leave without a meaning."""
        if self.metric == "macro_recall" and self.multi_label:
            raise InputError("giving every label makes macro_recall 1; use --metric macro_f1")
        of_one_class = ["f1"] if self.multi_label else ["f1", "average_precision"]
        has_one = self.positive is not None or self.positive_among(classes) is not None
        if self.metric in of_one_class and not has_one:
            raise InputError(
                f"{self.metric} measures one class; name it with --positive, or use macro_f1"
            )

    @property
    def has_goal(self) -> bool:
        """Whether something else is asked for than the likeliest class."""
        return self.precision is not None or self.metric not in (None, "accuracy")

    @property
    def paper(self) -> bool:
        return self.protocol == "paper"

    def for_backend(self, estimator: CrossEntropyEstimator) -> Self:
        """With the cleaning that this backend's texts get."""
        if estimator.stands_alone:
            return replace(self.named(clean="none", rule="best"), multi_label=self.multi_label)
        if estimator.keeps_case and not self.case_is_given:
            return replace(self, cleaning=replace(self.cleaning, case="keep"))
        return self

    def positive_among(self, classes: Sequence[object]) -> int | None:
        """The position of the class that strength points to, if there are two to choose from."""
        if len(classes) != 2 or self.multi_label:
            return None
        return usual_positive(classes) if self.positive is None else self.named_among(classes)

    def target_among(self, classes: Sequence[object], sizes: Sizes) -> int | None:
        """The class that F and average precision are of: as named, or rare, or positive."""
        if self.positive is not None:
            return self.named_among(classes)
        usual = self.positive_among(classes)
        return int(sizes.argmin()) if usual is not None and has_rare_class(sizes) else usual

    def named_among(self, classes: Sequence[object]) -> int | None:
        """The position of the class that `positive` names."""
        if self.positive is None:
            return None
        names, wanted = [str(label) for label in classes], str(self.positive)
        for spelling in (str, str.casefold):
            if spelling(wanted) in (spelt := list(map(spelling, names))):
                return spelt.index(spelling(wanted))
        raise InputError(f"--positive: there is no class {wanted!r}; {suggest(wanted, names)}")


def _check(option: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        choices = f"{', '.join(allowed[:-1])} or {allowed[-1]}"
        raise InputError(f"{option} must be {choices}, not {value!r}")
