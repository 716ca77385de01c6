"""A causal language model on transformers: the bits of tokens, given what came before."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from compsent import InputError
from compsent.arrays import Floats, Rows
from compsent.weights import Checkpoint
from compsent_lm.devices import choose_device, move, using_threads
from compsent_lm.histories import History

_PASS = 256  # tokens of documents in one forward pass; more would only add masked attention
_KEPT_HISTORIES = 48  # about a gigabyte of keys and values, with the default model
_LONGEST_CONTEXT = 2048  # small models are trained mostly at this length, whatever they accept


class Network:
    """Weights are read from safetensors, and only into transformers' own architectures."""

    def __init__(self, weights: Checkpoint, device: str) -> None:
        transformers.logging.disable_progress_bar()
        model: Any = transformers.AutoModelForCausalLM.from_pretrained(
            weights.folder,
            dtype=torch.float32,  # half precision would make bits depend on the batch
            attn_implementation="sdpa",
            trust_remote_code=False,
            use_safetensors=True,
        )
        move(model, device)
        self.model, self.device, config = model, device, model.config
        limits = (getattr(config, n, None) for n in ("max_position_embeddings", "sliding_window"))
        self.context: int = min([_LONGEST_CONTEXT, *filter(None, limits)])
        self.start = int(
            config.eos_token_id if config.bos_token_id is None else config.bos_token_id
        )
        self._remembered = lru_cache(_KEPT_HISTORIES)(self._remember)
        self._check_packing()

    def bits(self, history: History, documents: list[list[int]], threads: int) -> Iterator[Floats]:
        """Each document's bits a token, were it alone behind `history`. None may be empty."""
        for pack in _packs(documents):
            with using_threads(threads):
                found = self._packed_bits(history[-1], self._remembered(history), pack)
            yield from found

    @torch.inference_mode()
    def _remember(self, history: History) -> transformers.DynamicCache:
        """The keys and values of the start token and `history`, less the last token.

        That one opens each document instead, as it predicts the document's first.
        """
        cache, ids = transformers.DynamicCache(), self._tensor([[self.start, *history[:-1]]])
        self.model(ids, cache=cache, use_cache=True, logits_to_keep=1)
        return cache

    @torch.inference_mode()
    def _packed_bits(
        self, opening: int, cache: transformers.DynamicCache, documents: list[list[int]]
    ) -> list[Floats]:
        """Documents lie end to end in one row. Each sees the history and its own past only."""
        lengths, known = [len(document) for document in documents], cache.get_seq_length()
        owners = self._tensor(np.repeat(np.arange(len(lengths)), lengths))
        own_past = (owners[:, None] == owners).tril()
        visible = torch.cat([own_past.new_ones(len(owners), known), own_past], dim=1)
        logits = self.model(
            self._tensor([[token for own in documents for token in (opening, *own[:-1])]]),
            attention_mask=visible[None, None],
            position_ids=known + own_past.sum(dim=1)[None] - 1,
            cache=_extensible(cache),
            use_cache=True,
        ).logits[0]
        bits = _surprisal(logits, self._tensor(np.concatenate(documents)))
        return np.split(bits, np.cumsum(lengths)[:-1])

    @torch.inference_mode()
    def plain_bits(self, history: History, document: list[int]) -> Floats:
        """What `bits` must equal: one forward pass over history and document."""
        ids = self._tensor([self.start, *history, *document])
        logits = self.model(ids[None, :-1], use_cache=False, logits_to_keep=len(document)).logits
        return _surprisal(logits[0], ids[-len(document) :])

    @torch.inference_mode()
    def next_probabilities(
        self, latest: Rows, cache: transformers.DynamicCache
    ) -> NDArray[np.float32]:
        """Texts x vocabulary, once each text in `cache` has grown by its `latest` token."""
        logits = self.model(self._tensor(latest)[:, None], cache=cache, use_cache=True).logits
        return np.asarray(logits[:, 0].softmax(dim=1).cpu().numpy())

    def _check_packing(self) -> None:
        """Recurrent layers, for one, ignore the mask, and would let documents read each other."""
        history, documents = (5, 6), [[7, 8], [9, 10]]
        _, packed = self.bits(history, documents, threads=1)
        if not np.allclose(packed, self.plain_bits(history, documents[1]), atol=0.01):
            raise ValueError("its attention takes no mask")

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.as_tensor(values, dtype=torch.int64, device=self.device)


@lru_cache(maxsize=1)
def load_network(weights: Checkpoint, device: str) -> Network:
    """One network serves every estimator of a process."""
    device = choose_device(device)
    try:
        return Network(weights, device)
    except Exception as error:  # a model can be unfit in any number of ways
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{weights.name} cannot run as a causal language model on {device} ({reason}); "
            "choose another model or device"
        ) from None


def _extensible(cache: transformers.DynamicCache) -> transformers.DynamicCache:
    """A cache that a pass may add to, leaving this one as it is."""
    return transformers.DynamicCache([(layer.keys, layer.values) for layer in cache.layers])


def _surprisal(logits: torch.Tensor, tokens: torch.Tensor) -> Floats:
    nats = torch.nn.functional.cross_entropy(logits, tokens, reduction="none")
    return np.asarray(nats.cpu().double() / math.log(2))


def _packs(documents: list[list[int]]) -> Iterator[list[list[int]]]:
    pack: list[list[int]] = []
    for document in documents:
        if pack and sum(map(len, pack)) + len(document) > _PASS:
            yield pack
            pack = []
        pack.append(document)
    if pack:
        yield pack
