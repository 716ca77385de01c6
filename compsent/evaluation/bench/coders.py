"""Each kind of backend as the same pair of steps over a list of blocks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, runtime_checkable

from compsent.codec.amdl import Codec
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.bench.payload import Payload

Pass = Callable[[Sequence[Any]], Iterable[Any]]

_FIRST_STEP, _GROWTH = 64, 1.25


@runtime_checkable
class Compressor(Protocol):
    """What a backend must have to be measured in bytes."""

    def compress(self, data: bytes) -> bytes: ...
    def decompress(self, data: bytes) -> bytes: ...


@dataclass(frozen=True)
class Coder:
    """`pack` gives each block's compressed bytes or, with `lengths_only`, its bits."""

    pack: Pass
    unpack: Pass | None = None
    lengths_only: bool = False
    has_dictionary: bool = False

    @classmethod
    def of(cls, backend: CrossEntropyEstimator, dictionary: bytes) -> "Coder":
        if compresses(backend):
            assert isinstance(backend, Compressor)
            routines, given = (backend.compress, backend.decompress), b""
            if isinstance(backend, Codec):
                given = dictionary if backend.takes_dictionary else b""
                routines = backend.routines(given)
            compress, decompress = (partial(map, routine) for routine in routines)
            return cls(compress, decompress, has_dictionary=bool(given))
        pack: Pass
        if isinstance(backend, Codec):
            pack = partial(map, backend.prime(dictionary))
        elif dictionary:
            pack = partial(_bits, _fitted(backend, _text(dictionary)))
        else:
            pack = partial(map, partial(_bits_while_learning, backend))
        return cls(pack, lengths_only=True, has_dictionary=bool(dictionary))


def compresses(backend: object) -> bool:
    """Whether this backend, or class of them, gives compressed bytes."""
    kind = backend if isinstance(backend, type) else type(backend)
    return issubclass(kind, Compressor) and not getattr(kind, "only_primes", False)


def check_measurable(name: str, backend: CrossEntropyEstimator, payload: Payload) -> None:
    """Refuse a backend that gives no size for this payload."""
    if compresses(backend) or isinstance(backend, Codec):
        return
    if not backend.gives_code_lengths:
        raise InputError(
            f"{name} is not a compressor, and gives no code lengths; "
            "`compsent compare` takes any backend"
        )
    if payload.records and not payload.dictionary:
        raise InputError(f"{name} has nothing to learn from in one record; add --dictionary 16k")


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _fitted(model: CrossEntropyEstimator, history: str) -> CrossEntropyEstimator:
    return model.fit([history, history], ["a", "b"])  # a fit needs two classes


def _bits(model: CrossEntropyEstimator, blocks: Sequence[bytes]) -> list[float]:
    texts = list(map(_text, blocks))
    return [float(rates[0]) * len(t) for rates, t in zip(model.estimate(texts), texts, strict=True)]


def _bits_while_learning(model: CrossEntropyEstimator, block: bytes) -> float:
    """The prequential code length: each stretch under a model of all that came before it."""
    text, done = _text(block), _FIRST_STEP
    bits = 8.0 * len(text[:done].encode("utf-8", "surrogateescape"))
    while done < len(text):
        stretch = text[done : int(done * _GROWTH)]
        bits += float(_fitted(model, text[:done]).estimate([stretch])[0][0]) * len(stretch)
        done += len(stretch)
    return bits
