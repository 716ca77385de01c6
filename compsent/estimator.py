"""CrossEntropyEstimator: the one interface that every backend implements."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from compsent.arrays import Floats, Rows, State
from compsent.errors import InputError, suggest
from compsent.examples import number_labels
from compsent.options import Option
from compsent.prepared import Prepared
from compsent.runtime import Runtime, Threads


@dataclass(frozen=True)
class Attribution:
    """One text's scores in parts: `base + parts.sum(axis=0)` is its row of `estimate`."""

    spans: Rows  # parts x 2: where each part starts and ends in the text; they may overlap
    parts: Floats  # parts x classes
    base: Floats  # what belongs to no span, such as an intercept


class CrossEntropyEstimator(ABC):
    """Scores how well each class's training text accounts for a document.

    A backend declares its options as class attributes (see `compsent.options`) and writes
    `learn` and `estimate`. The first line of its docstring describes it to users.
    """

    higher_is_better: ClassVar[bool] = False
    """True if the best class has the largest score; False for code lengths."""

    discriminative: ClassVar[bool] = False
    """True if scores are margins that already weigh the classes against each other.
    Otherwise they are not negative, and the decision rule learns how to compare them."""

    gives_code_lengths: ClassVar[bool] = False
    """True if scores are bits per character, so that `compsent bench` can measure the backend."""

    slow_to_estimate: ClassVar[bool] = False
    """True if fitting is cheap beside estimating, so that workers should share out a fold."""

    learns_several_labels: ClassVar[bool] = False
    """True if `prepare(texts).fit_examples` takes `Examples` that have `memberships`, and then
    gives each class a margin that is positive for its documents. Otherwise, compsent fits the
    backend to each class against the rest."""

    keeps_case: bool = False
    """True to get cleaned text with its letter case kept, unless the user sets a case."""

    pretrained: bool = False
    """True if it knows scripts that its training text lacks, so that their scores count."""

    stands_alone: ClassVar[bool] = False
    """True to get text as read, and no decision rule: the best of its margins is the label."""

    threaded: bool = False
    """True if it uses several threads itself. It then runs in a single worker."""

    state_holds_text: bool = False
    """True if training text can be read back from `save_state`, so that saving warns of it."""

    threads = Threads()
    """How many threads it may use just now: all cores, outside a comparison."""

    paper_options: ClassVar[Mapping[str, object]] = {}
    """What `--protocol paper` sets, unless the user does."""

    state_version: ClassVar[int] = 1
    """Raise it when `save_state` changes, and have `upgrade_state` convert what users stored."""

    classes: list[Any]
    """The labels, sorted: the columns of `estimate`. Set by `fit`."""

    def __init__(self, **options: object) -> None:
        self.set_options(**options)

    def set_options(self, **options: object) -> Self:
        """Check and set options. They take effect at the next fit."""
        declared = self.declared_options()
        for name, value in options.items():
            if name not in declared:
                raise InputError(f"unknown option {name!r}; {suggest(name, declared)}")
            setattr(self, name, value)
        return self

    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> Self:
        """Learn from labelled texts, forgetting any earlier fit."""
        texts, targets = list(texts), self.number_classes(labels)
        if len(texts) != len(targets):
            raise InputError(f"got {len(texts)} texts but {len(targets)} labels; give one each")
        self.learn(texts, targets)
        return self

    def number_classes(self, labels: Iterable[Any]) -> Rows:
        """Set `classes`, and return each label's position in it."""
        self.classes, targets = number_labels(labels)
        return targets

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        """Build the model. `targets` are positions in `classes`."""
        raise NotImplementedError(f"{type(self).__name__} must define learn(texts, targets)")

    @abstractmethod
    def estimate(self, texts: Sequence[str]) -> Floats:
        """Scores, documents x classes. A document's row depends on no other document."""

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        """Optional: do once, without labels, the work that all folds of `texts` share."""
        return Prepared(self, texts)

    def attribute(self, text: str) -> Attribution | None:
        """Optional: which spans of `text` its scores came from."""
        return None

    def details(self) -> dict[str, float | str]:
        """Optional: what the last fit chose or left out, for reports.

        The HTML page quotes your docstring of this method to explain them.
        """
        return {}

    def report_progress(self, done: float, total: float) -> None:
        """Call this during long work, from the thread that compsent called. Any unit will do."""
        if (listener := Runtime.current().listener) and total > 0:
            listener(done, total)

    def pruned(self, share: float) -> Self | None:
        """Optional, for `train --max-size`: a copy that keeps the part of the fitted model that
        matters most. A smaller `share`, from 1 down to 0, must give a smaller state."""
        return None

    def save_state(self) -> State | None:
        """Optional: the fitted model as arrays. With None, a model file holds the training
        text instead, and loading fits again."""
        return None

    def load_state(self, state: State) -> None:
        """The reverse of `save_state`. The options and `classes` are already set.

        Anyone may have edited the file: raise ValueError for arrays that do not fit together.
        """
        raise NotImplementedError(f"{type(self).__name__} must define load_state(state)")

    def upgrade_state(self, state: State, version: int) -> State:
        """A state of an earlier `state_version`, as the present one would have saved it."""
        raise NotImplementedError(f"{type(self).__name__} cannot read version {version}")

    @classmethod
    def lacking(cls) -> str | None:
        """Optional: what this machine lacks to run the backend, and how to get it."""
        return None

    @classmethod
    def declared_options(cls) -> dict[str, Option[Any]]:
        """The backend's options by name, its own before those that it inherits."""
        names = dict.fromkeys(name for owner in cls.__mro__ for name in vars(owner))
        return {n: option for n in names if isinstance(option := getattr(cls, n, None), Option)}

    @property
    def options(self) -> dict[str, Any]:
        """Every option's value: `type(self)(**self.options)` is an unfitted twin."""
        return {name: getattr(self, name) for name in self.declared_options()}

    @property
    def changed_options(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        declared = self.declared_options()
        return {k: value for k, value in self.options.items() if value != declared[k].default}

    @property
    def files(self) -> dict[str, str]:
        """The options that were set to a file or a folder, which no output may replace."""
        declared = self.declared_options()
        return {k: value for k, value in self.changed_options.items() if declared[k].is_path(value)}

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{type(self).__name__}({options})"
