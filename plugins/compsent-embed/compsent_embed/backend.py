"""The estimator."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any, Self

import numpy as np

from compsent import Attribution, CrossEntropyEstimator, Examples, Prepared
from compsent.arrays import Floats, Mask, Rows, State, take
from compsent.holding_out import HoldOut, checksums
from compsent.options import Choice, Integer, ModelName, OrWord, Real, Size
from compsent.weights import Checkpoint
from compsent_embed.cache import VectorCache
from compsent_embed.encoder import FILES, Encoder, Vectors, load_encoder
from compsent_embed.ridge import KernelRidge, Regression

DEFAULT_MODEL = "intfloat/e5-small-v2"
_STEP = 32  # texts a thread, between reports of progress
_FAMILIAR = 0.75  # of the letters; a language that the encoder knows has more
_MOST_PARTS = 64  # of an explanation
_EXPLAINING = 2**16  # characters that an explanation may embed, about
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+(?:['’]\w+)?|\S")  # or a sign, or a CJK character


class EmbedEstimator(CrossEntropyEstimator):
    """Kernel ridge regression on the vectors of a frozen, pretrained sentence encoder."""

    higher_is_better = discriminative = learns_several_labels = True
    keeps_case = pretrained = threaded = True

    model = ModelName(DEFAULT_MODEL, "the sentence encoder")
    prefix = Choice(
        "auto",
        "whether texts begin with 'query: ', as they do by default for models named e5",
        choices=("auto", "query", "none"),
    )
    gamma = Real(0.55, "narrowness of the kernel, over the vectors' variance", low=0.01, high=100)
    ridge = Real(0.1, "penalty on the weights", low=0.001, high=1000)
    landmarks = OrWord(
        Integer(0, "most training texts that a text is compared with", low=2, high=20_000), "auto"
    )
    cache = Size(2**30, "most bytes of vectors kept on disk; 0 for none", low=0, high=2**40)

    weights: Checkpoint
    scorer: KernelRidge
    familiarity = 1.0

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        self.weights = Checkpoint.find(self.model, FILES)
        self.scorer = self.regression(texts, self.embed(texts, keep=True), targets).solve()
        self.judge_language(texts)

    def judge_language(self, texts: Sequence[str]) -> None:
        sample = take(texts, np.argsort(checksums(texts))[:50])
        self.familiarity = round(self.encoder.familiarity([text[:200] for text in sample]), 2)

    def details(self) -> dict[str, float | str]:
        """familiarity: the share of the training text that the encoder can read, if it is low."""
        return {"familiarity": self.familiarity} if self.familiarity < _FAMILIAR else {}

    def regression(
        self, texts: Sequence[str], vectors: Vectors, targets: Rows, memberships: Mask | None = None
    ) -> Regression:
        """Of 1 for each class of a text, and -1 for the others."""
        if memberships is None:
            memberships = targets[:, None] == np.arange(len(self.classes))
        goals, chosen = np.where(memberships, 1.0, -1.0), self._choose_landmarks(texts, targets)
        return Regression(vectors, goals, chosen, self.gamma, self.ridge)

    def _choose_landmarks(self, texts: Sequence[str], targets: Rows) -> Rows:
        """Classes take turns, so that a rare one has its share. The order of rows has no say."""
        count = min(4096, 2048 + 64 * len(self.classes))
        by_class = np.lexsort((checksums(texts), targets))
        turns = np.arange(len(texts)) - np.searchsorted(targets[by_class], targets[by_class])
        in_turn: Rows = by_class[np.argsort(turns, kind="stable")]
        return in_turn[: count if self.landmarks == "auto" else int(self.landmarks)]

    def estimate(self, texts: Sequence[str]) -> Floats:
        return self.scorer.predict(self.embed(texts, keep=False))

    @property
    def encoder(self) -> Encoder:
        is_e5 = re.search(r"\be5\b", Path(self.model).name.lower())
        query = self.prefix == "query" or (self.prefix == "auto" and is_e5)
        return load_encoder(self.weights, "query:" if query else "")

    def embed(self, texts: Sequence[str], keep: bool) -> Vectors:
        """Texts x dimensions. Without `keep`, the texts leave no trace on disk."""
        encoder, distinct = self.encoder, dict.fromkeys(texts)
        cache = VectorCache(encoder.identity, self.cache)
        vectors = cache.read(distinct)
        missing = [text for text in distinct if text not in vectors]
        done, total, step = 0, sum(map(len, missing)), _STEP * self.threads
        with ThreadPoolExecutor(self.threads) as pool:
            for start in range(0, len(missing), step):
                some = missing[start : start + step]
                for text, vector in zip(some, pool.map(encoder.embed, some), strict=True):
                    vectors[text], done = vector, done + len(text)
                    self.report_progress(done, total)
                if keep:
                    cache.write({text: vectors[text] for text in some})
        return np.array([vectors[text] for text in texts], np.float16).reshape(-1, encoder.width)

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return _KeptVectors(self, texts)

    def attribute(self, text: str) -> Attribution:
        """A word's part is what the scores lose without it. A long text's parts are runs of words.

        Words act together, so what no single part accounts for is the base.
        """
        words = [word.span() for word in _WORD.finditer(text)]
        count = min(len(words), _MOST_PARTS, ceil(_EXPLAINING / max(1, len(text))))
        bounds = np.linspace(0, len(words), count + 1).astype(int).tolist()
        spans = [(words[first][0], words[after - 1][1]) for first, after in pairwise(bounds)]
        scores = self.estimate([text, *(text[:start] + text[end:] for start, end in spans)])
        parts = scores[0] - scores[1:]
        base = scores[0] - parts.sum(axis=0)
        return Attribution(np.array(spans, dtype=np.intp).reshape(-1, 2), parts, base)

    def save_state(self) -> State:
        return {"pin": self.weights.pin, **self.scorer.to_state()}

    def load_state(self, state: State) -> None:
        self.weights = Checkpoint.pinned(
            self.model, FILES, state["pin"], self.model == DEFAULT_MODEL
        )
        self.scorer = KernelRidge.from_state(state, self.encoder.width, len(self.classes))


class _KeptVectors(Prepared[Any]):
    """Embeds a text when a fold first needs it, as a study of few examples never needs most."""

    def __init__(self, estimator: EmbedEstimator, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        estimator.weights = Checkpoint.find(estimator.model, FILES)
        self._vectors = np.empty((len(texts), estimator.encoder.width), np.float16)
        self._embedded = np.zeros(len(texts), dtype=bool)

    def _of(self, rows: Rows) -> Vectors:
        missing = rows[~self._embedded[rows]]
        self._vectors[missing] = self.estimator.embed(take(self.texts, missing), keep=True)
        self._embedded[missing] = True
        return self._vectors[rows]

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        self.fit_examples(Examples.of(rows, labels, groups=rows))

    def fit_examples(self, examples: Examples) -> None:
        self.fit_holding_out(examples, HoldOut([]))

    def fit_holding_out(self, examples: Examples, plan: HoldOut) -> Floats:
        estimator: EmbedEstimator = self.estimator
        estimator.classes = examples.classes
        texts, vectors = take(self.texts, examples.rows), self._of(examples.rows)
        regression = estimator.regression(texts, vectors, examples.targets, examples.memberships)
        estimator.scorer = regression.solve()
        estimator.judge_language(texts)
        scores = [regression.solve(p.removed).predict(vectors[p.scored]) for p in plan.parts]
        return np.concatenate([np.empty((0, len(examples.classes))), *scores])

    def estimate(self, rows: Rows) -> Floats:
        return np.asarray(self.estimator.scorer.predict(self._of(rows)))
