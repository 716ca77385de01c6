"""Finished units on disk, each under a hash of all that it depends on."""

import hashlib
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from compsent.arrays import take
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.fingerprints import fingerprint
from compsent.evaluation.workers.tasks import Piece, Task
from compsent.files import PathLike, replacing
from compsent.prepared import HeldOut

_CHECKSUM = hashlib.sha256().digest_size


class Journal:
    """A file for each unit, which appears whole or not at all, so that runs may share a folder."""

    def __init__(self, folder: PathLike) -> None:
        self._folder = Path(folder)
        self._fingerprints: dict[bytes, bytes] = {}
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{folder}: cannot keep a journal there ({error.strerror}); name a folder"
            ) from None

    def key(self, estimator: CrossEntropyEstimator, texts: Sequence[bytes], whole: Task) -> str:
        """`texts` are the `digests` of those that the task's rows are of."""
        if whole.estimator not in self._fingerprints:
            self._fingerprints[whole.estimator] = fingerprint(estimator)
        examples = whole.examples
        digest = hashlib.sha256(self._fingerprints[whole.estimator])
        digest.update(repr((examples.classes, len(examples), len(whole.test))).encode())
        digest.update(b"".join(take(texts, np.r_[examples.rows, whole.test])))
        groups = np.unique(examples.groups, return_inverse=True)[1]
        for array in (examples.targets, groups, examples.memberships):
            digest.update(b"" if array is None else array.tobytes())
        return digest.hexdigest()

    def read(self, key: str) -> Piece | None:
        """None for an entry that is absent or damaged."""
        try:
            data = self._path(key).read_bytes()
        except OSError:
            return None
        if data[:_CHECKSUM] != _checksum(key, data[_CHECKSUM:]):
            return None
        arrays = dict(np.load(io.BytesIO(data[_CHECKSUM:]), allow_pickle=False))
        held_out = HeldOut(arrays["positions"], arrays["held"]) if "held" in arrays else None
        return Piece(arrays["scores"], held_out=held_out, **json.loads(arrays["facts"].item()))

    def write(self, key: str, unit: Piece) -> None:
        facts = {name: getattr(unit, name) for name in ("seconds", "preparing_seconds", "details")}
        arrays = {
            "scores": unit.scores,
            "facts": np.array(json.dumps(facts, default=np.generic.item)),
        }
        if unit.held_out:
            arrays |= {"positions": unit.held_out.positions, "held": unit.held_out.scores}
        np.savez(body := io.BytesIO(), allow_pickle=False, **arrays)
        with replacing(self._path(key)) as file:
            file.write(_checksum(key, body.getvalue()) + body.getvalue())

    def _path(self, key: str) -> Path:
        return self._folder / f"{key[:40]}.unit"


def digests(texts: Iterable[str]) -> list[bytes]:
    """A hash of each text."""
    return [hashlib.sha256(text.encode(errors="surrogatepass")).digest() for text in texts]


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()
