"""What the word backends share: a score is a sum of term values times weights, plus a constant."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Rows, State, take
from compsent.backends.counts.keys import Keys, find
from compsent.backends.counts.shared import SharedIndex
from compsent.backends.counts.stored import stored_array, stored_keys
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.terms import Analyser, term_keys
from compsent.backends.linear.tokens import token_spans, tokenise, unpack
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.options import Integer, Real
from compsent.prepared import Prepared

T = TypeVar("T")

COST_HELP = "The SVM's cost of an error; lower is smoother."
MIN_COUNT_HELP = "Leave out terms that occur fewer times than this in training."


class Memo:
    """Results that hold for every fold of one corpus, such as the contents of a file."""

    def __init__(self) -> None:
        self.results: dict[Hashable, Any] = {}

    def __call__(self, function: Callable[..., T], *arguments: Hashable) -> T:
        if (function, arguments) not in self.results:
            self.results[function, arguments] = function(*arguments)
        result: T = self.results[function, arguments]
        return result


class LinearWords(CrossEntropyEstimator):
    """A linear SVM on a bag of terms, each class against the rest."""

    higher_is_better = True
    discriminative = True
    state_version = 2

    min_count = Integer(4, MIN_COUNT_HELP, low=1, high=1_000_000)
    c = Real(1.0, COST_HELP, low=1e-6, high=1e4)

    analyser: Analyser
    vocabulary: Keys
    weights: NDArray[np.float32]  # classes x terms; of two classes, only the second's row
    intercepts: Floats

    def choose_analyser(self, texts: Sequence[str], once: Memo) -> Analyser:
        """How to find terms, given the training texts."""
        return self.analyser

    @abstractmethod
    def values(self, bag: Bag) -> Floats:
        """The feature value of each entry of a bag that is within the model's vocabulary."""

    def weigh_terms(self, bag: Bag, targets: Rows, once: Memo) -> None:
        """Learn whatever `values` needs."""

    def separate(self, bag: Bag, values: Floats, members: Rows) -> tuple[Floats, float]:
        """The weights and intercept that tell the documents marked 1 from those marked 0."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        matrix: Any = bag.index.matrix(values)
        matrix.resize(len(members), max(1, len(self.vocabulary)))  # LIBLINEAR needs a column
        # LIBLINEAR's own default solver and tolerance; scikit-learn's 1e-4 only costs time.
        svm = LinearSVC(C=self.c, dual=True, tol=0.1, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(matrix, members)
        return svm.coef_[0, : len(self.vocabulary)], svm.intercept_[0]

    def learn_bag(self, analyser: Analyser, bag: Bag, targets: Rows, once: Memo) -> None:
        """Fit the model to the terms that `analyser` found."""
        bag = bag.frequent(self.min_count)
        self.analyser, self.vocabulary = analyser, bag.index.keys
        self.weigh_terms(bag, targets, once)
        values = self.values(bag)
        sides = range(len(self.classes)) if len(self.classes) > 2 else [1]
        self.weights = np.empty((len(sides), len(self.vocabulary)), np.float32)
        self.intercepts = np.empty(len(sides))
        for row, side in enumerate(sides):
            members = (targets == side).astype(np.intp)
            self.weights[row], self.intercepts[row] = self.separate(bag, values, members)

    def score_bag(self, bag: Bag) -> Floats:
        """The margins of each document."""
        bag = bag.within(self.vocabulary)
        values, terms = self.values(bag), bag.index.contexts.astype(np.intp)
        sums = [bag.index.per_document(values * weights[terms]) for weights in self.weights]
        return self._by_class(np.column_stack(sums) + self.intercepts)

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        once = Memo()
        analyser = self.choose_analyser(texts, once)
        self.learn_bag(analyser, analyser.bag(texts), targets, once)

    def estimate(self, texts: Sequence[str]) -> Floats:
        return self.score_bag(self.analyser.bag(texts))

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return PreparedWords(self, texts)

    def attribute(self, text: str) -> Attribution:
        tokens = tokenise([text])
        terms = self.analyser.terms(tokens)
        bag = terms.bag(tokens).within(self.vocabulary)
        columns = find(self.vocabulary, terms.keys)
        known = columns >= 0
        shares = self.values(bag) / bag.index.counts  # a term's occurrences take equal parts
        entries = bag.index.contexts.searchsorted(columns[known])
        parts = shares[entries] * self.weights[:, columns[known]]
        starts, ends = token_spans(text).T
        spans = np.column_stack([starts[terms.first[known]], ends[terms.last[known]]])
        return Attribution(spans, self._by_class(parts.T), self._by_class(self.intercepts))

    def details(self) -> dict[str, float | str]:
        """Terms are the words and phrases that have a weight."""
        return {"terms": len(self.vocabulary)}

    def save_state(self) -> State:
        return {"terms": self.vocabulary, "weights": self.weights, "intercepts": self.intercepts}

    def load_state(self, state: State) -> None:
        rows = len(self.classes) if len(self.classes) > 2 else 1
        self.vocabulary = stored_keys(state, "terms")
        self.weights = stored_array(state, "weights", (rows, len(self.vocabulary)))
        self.intercepts = stored_array(state, "intercepts", (rows,))

    def upgrade_state(self, state: State, version: int) -> State:
        """Version 1 spelt its words out, and a term was the positions of two of them."""
        prefixes, heads = (state["terms"] >> 32) - 1, state["terms"] & 0xFFFFFFFF
        keys = term_keys(unpack(state["words"]), prefixes, heads)
        order = keys.argsort()
        by_term = state.keys() & {"weights", "idf", "opinions"}
        return state | {"terms": keys[order]} | {name: state[name][..., order] for name in by_term}

    def _by_class(self, margins: Floats) -> Floats:
        return margins * [-1.0, 1.0] if len(self.classes) == 2 else margins


E = TypeVar("E", bound=LinearWords)


class PreparedWords(SharedIndex[E]):
    """Finds a corpus's terms once. Each fold takes its rows of that one bag."""

    def __init__(self, estimator: E, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self.once = Memo()
        self.bags: dict[Analyser, Bag] = {}
        self._bag(estimator.choose_analyser(texts, self.once))

    def fit_examples(self, examples: Examples) -> None:
        # Nearly always the whole corpus's analyser, but only the training texts may decide.
        analyser = self.estimator.choose_analyser(take(self.texts, examples.rows), self.once)
        bag, self.estimator.classes = self._bag(analyser).take(examples.rows), examples.classes
        self.estimator.learn_bag(analyser, bag, examples.targets, self.once)

    def estimate(self, rows: Rows) -> Floats:
        return self.estimator.score_bag(self._bag(self.estimator.analyser).take(rows))

    def _bag(self, analyser: Analyser) -> Bag:
        if analyser not in self.bags:
            self.bags[analyser] = analyser.bag(self.texts)
        return self.bags[analyser]
