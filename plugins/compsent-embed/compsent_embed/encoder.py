"""A sentence encoder on ONNX Runtime."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from compsent import InputError
from compsent.weights import Checkpoint, ModelFiles

Vectors = NDArray[np.float16]  # far finer than the noise of 8-bit weights

FILES = ModelFiles(
    weights=("onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx"),
    others=("tokenizer.json", "config.json", "sentence_bert_config.json", "1_Pooling/config.json"),
)
_VERSION = 1  # raise it when a text's vector changes, or cached ones would be reused
_LONGEST_WINDOW = 256  # tokens; sentence encoders are seldom trained on more
_UNFAMILIAR = re.compile(r"\[UNK]|<unk>|(##|▁)?[^\u2e80-\U0010ffff]")  # a lone letter, but not CJK


class Encoder:
    """Turns a text into a unit vector.

    Each text is run alone. Dynamic quantisation takes its scale from the whole input, so in a
    batch a text's vector would depend on its neighbours. Nor is any time spent on padding.
    """

    def __init__(self, weights: Checkpoint, prefix: str) -> None:
        self.identity = f"{_VERSION} {weights.sha256} {prefix}"
        config = _settings(weights, "config.json")
        self._session = _session(weights, config)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(weights.folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a text that says [SEP] is only text
        probe = self._tokenizer.encode("a")
        own = np.flatnonzero(np.logical_not(probe.special_tokens_mask))
        self._opening, self._closing = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._opening += self._tokenize(prefix)
        limits = (
            _LONGEST_WINDOW,
            config.get("max_position_embeddings"),
            _settings(weights, "sentence_bert_config.json").get("max_seq_length"),
        )
        self._window: int = min(filter(None, limits)) - len(self._opening) - len(self._closing)
        pooling = _settings(weights, "1_Pooling/config.json")
        self._first_token_only = bool(pooling.get("pooling_mode_cls_token"))
        self.width = len(self.embed(""))

    def _tokenize(self, text: str) -> list[int]:
        """A lone surrogate is read as a question mark."""
        readable = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(readable, add_special_tokens=False).ids)

    def familiarity(self, texts: Sequence[str]) -> float:
        """The share of the letters that the vocabulary neither lacks nor has to spell out."""
        readable = [text.encode(errors="replace").decode() for text in texts]
        known = 0
        for text in readable:
            found = self._tokenizer.encode(text, add_special_tokens=False)
            spans = zip(found.tokens, found.offsets, strict=True)
            pieces = {span for token, span in spans if not _UNFAMILIAR.fullmatch(token)}
            known += sum(sum(map(str.isalpha, text[start:end])) for start, end in pieces)
        letters = sum(map(str.isalpha, "".join(readable)))
        return min(1, known / letters) if letters else 1

    def embed(self, text: str) -> Vectors:
        """The mean over all the text's windows, at unit length."""
        total = np.sum([self._pool(run) for run in self._windows(self._tokenize(text))], axis=0)
        return np.asarray(total / np.linalg.norm(total), dtype=np.float16)

    def _windows(self, ids: list[int]) -> Iterator[list[int]]:
        """The tokens in equal runs, as few as the model can read."""
        count = max(1, ceil(len(ids) / self._window))
        for number in range(count):
            yield ids[number * len(ids) // count : (number + 1) * len(ids) // count]

    def _pool(self, window: list[int]) -> NDArray[np.float32]:
        """One window's vector, not yet at unit length."""
        ids = np.array([[*self._opening, *window, *self._closing]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        [tokens] = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return np.asarray(tokens[0] if self._first_token_only else tokens.mean(axis=0))


@lru_cache(maxsize=2)
def load_encoder(weights: Checkpoint, prefix: str) -> Encoder:
    """One encoder serves every estimator and thread of a process."""
    try:
        return Encoder(weights, prefix)
    except Exception as error:  # ONNX Runtime and tokenizers raise plain exceptions
        reason = " ".join(str(error).split())
        raise InputError(
            f"{weights.name} cannot be read as a sentence encoder ({reason}); it needs "
            "tokenizer.json, and an ONNX file or a BERT model's safetensors"
        ) from None


def _settings(weights: Checkpoint, name: str) -> dict[str, Any]:
    path = weights.folder / name
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _session(weights: Checkpoint, config: dict[str, Any]) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # threads take a text each instead
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    if weights.main.suffix == ".onnx":
        graph = weights.main.read_bytes()
    else:
        from compsent_embed import bert

        if not bert.is_bert(config):
            raise ValueError(f"its type is {config.get('model_type')}")
        graph = bert.to_onnx(weights.main, config)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
