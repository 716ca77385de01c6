"""The estimator. torch takes seconds to import, so only the work itself imports it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from compsent import Attribution, CrossEntropyEstimator, Examples, Prepared
from compsent.arrays import Floats, Rows, State, take
from compsent.holding_out import HoldOut, sparingly
from compsent.options import Choice, Integer, ModelName
from compsent.weights import Checkpoint, ModelFiles
from compsent_lm.histories import History, are_words, heading, make_shards
from compsent_lm.tokens import Vocabulary, equal_runs, load_vocabulary

if TYPE_CHECKING:
    from compsent_lm.network import Network

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
FILES = ModelFiles(
    weights=("model.safetensors", "model-*.safetensors"),
    others=("config.json", "tokenizer.json", "model.safetensors.index.json"),
)


class LmEstimator(CrossEntropyEstimator):
    """Bits per character under a pretrained language model that has read a class's examples."""

    slow_to_estimate = keeps_case = pretrained = threaded = state_holds_text = True

    model = ModelName(DEFAULT_MODEL, "the causal language model")
    shard = Integer(512, "most tokens in one history", low=16, high=1024)
    shards = Integer(2, "most histories a class; each takes as long again", low=1, high=1000)
    names = Choice(
        "auto",
        "whether a history begins with its class's name, as by default it does if that is a word",
        choices=("auto", "yes", "no"),
    )
    device = Choice(
        "auto", "where it runs; by default a CUDA GPU, if any", choices=("auto", "cpu", "cuda")
    )

    weights: Checkpoint
    histories: list[list[History]]  # of each class

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        self.weights = Checkpoint.find(self.model, FILES)
        network, vocabulary = self._load(self.weights)
        named = self.names == "yes" or (self.names == "auto" and are_words(self.classes))
        self.histories = [
            make_shards(
                vocabulary,
                heading(label) if named else "",
                take(texts, np.flatnonzero(targets == target)),
                min(self.shard, network.context // 2),
                self.shards,
            )
            for target, label in enumerate(self.classes)
        ]

    def estimate(self, texts: Sequence[str]) -> Floats:
        vocabulary = load_vocabulary(self.weights)
        scores = np.zeros((len(texts), len(self.classes)))
        for row, target, _, bits in self._bits([vocabulary.encode(text).ids for text in texts]):
            scores[row, target] += bits.sum() / len(texts[row])
        return scores

    def attribute(self, text: str) -> Attribution:
        """Each token's part is its own bits."""
        tokens = load_vocabulary(self.weights).encode(text)
        parts = np.zeros((len(tokens.ids), len(self.classes)))
        for _, target, start, bits in self._bits([tokens.ids]):
            parts[start : start + len(bits), target] += bits / len(text)
        return Attribution(tokens.spans, parts, np.zeros(len(self.classes)))

    def _bits(self, documents: list[list[int]]) -> Iterator[tuple[int, int, int, Floats]]:
        """(Document, class, first token, bits of the tokens from there), adding up to the mean
        over a class's histories. A document that would not fit behind one is read in pieces."""
        network, _ = self._load(self.weights)
        places = [
            (row, run[0], run[-1] + 1)
            for row, document in enumerate(documents)
            for run in equal_runs(range(len(document)), network.context // 2)
        ]
        pieces = [documents[row][start:end] for row, start, end in places]
        done, total = 0, sum(map(len, pieces)) * sum(map(len, self.histories))
        for target, own in enumerate(self.histories):
            for history in own:
                found = network.bits(history, pieces, self.threads)
                for (row, start, _), bits in zip(places, found, strict=True):
                    self.report_progress(done := done + len(bits), total)
                    yield row, target, start, bits / len(own)

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return _HoldingOutFew(self, texts)

    def compress(self, data: bytes) -> bytes:
        """The model's own code for `data`, with no history."""
        from compsent_lm import coding

        return coding.compress(*self._load(Checkpoint.find(self.model, FILES)), data)

    def decompress(self, data: bytes) -> bytes:
        from compsent_lm import coding

        return coding.decompress(*self._load(Checkpoint.find(self.model, FILES)), data)

    def _load(self, weights: Checkpoint) -> tuple["Network", Vocabulary]:
        from compsent_lm.network import load_network

        return load_network(weights, self.device), load_vocabulary(weights)

    def details(self) -> dict[str, float | str]:
        lengths = list(map(len, chain(*self.histories)))
        return {"histories": len(lengths), "tokens_in_each": round(float(np.mean(lengths)))}

    def save_state(self) -> State:
        histories = list(chain(*self.histories))
        return {
            "pin": self.weights.pin,
            "tokens": np.array(list(chain(*histories)), dtype=np.int32),
            "lengths": np.array(list(map(len, histories))),
            "counts": np.array(list(map(len, self.histories))),
        }

    def load_state(self, state: State) -> None:
        self.weights = Checkpoint.pinned(
            self.model, FILES, state["pin"], self.model == DEFAULT_MODEL
        )
        tokens, lengths, counts = state["tokens"], state["lengths"], state["counts"]
        if not (
            (len(counts), counts.sum(), lengths.sum())
            == (len(self.classes), len(lengths), len(tokens))
            and counts.min() > 0
            and 0 < lengths.min() <= lengths.max() <= self.shard
            and 0 <= tokens.min() <= tokens.max() < load_vocabulary(self.weights).size
        ):
            raise ValueError("its histories do not fit together")
        histories = (tuple(run.tolist()) for run in np.split(tokens, lengths.cumsum()[:-1]))
        self.histories = [[next(histories) for _ in range(count)] for count in counts]


class _HoldingOutFew(Prepared[Any]):
    """Scoring is dear, so it holds out no more documents than a decision rule must have."""

    def plan_hold_out(self, examples: Examples) -> HoldOut:
        return sparingly(examples, self.texts)
