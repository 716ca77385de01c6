"""What models of format 1 need in order to predict as they always did."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.codec.amdl import Codec
from compsent.codec.shards import encode
from compsent.estimator import CrossEntropyEstimator
from compsent.storage.archive import Archive
from compsent.training.evidence import Evidence
from compsent.training.scores import softmax, support
from compsent.training.single_label import length_factor
from compsent.training.thresholds import Thresholds

_CODEC_SETTINGS: dict[str, dict[str, object]] = {
    "zlib": {"auto_whole": 2**15},
    "zstd": {"auto_whole": 2**15},
    "bz2": {"auto_least": 2**13},
    "lzma": {"exact": True, "auto_shard": 2**20 - 2**14, "auto_budget": 3 * (2**20 - 2**14)},
    "brotli": {"fixed_window_levels": ()},
}


@dataclass(frozen=True)
class Format1Logistic:
    """A rule whose held-out scores are gone, so that it cannot be learnt anew."""

    prior: Floats
    tilts: Floats
    offsets: Floats
    slope: float
    typical_length: float

    def probabilities(
        self, estimator: CrossEntropyEstimator, scores: Floats, evidence: Evidence
    ) -> Floats:
        factor = length_factor(evidence.lengths, self.typical_length)
        leads = support(estimator, scores)
        chances = softmax(factor * (self.slope * leads + self.tilts) + self.offsets)
        chances[(evidence.known == 0) | ~scores.any(axis=1)] = self.prior
        return chances


def upgrade(archive: Archive) -> None:
    """Add what format 2 has, with the values that format 1 implied."""
    header = archive.header
    rule = "median" if header["protocol"] == "paper" else "learnt"
    header |= {"rule": rule, "near_copies": False, "text_columns": [], "state_version": 1}
    header |= {"metric": None, "precision": None, "multi_label": False, "one_vs_rest": False}
    header["indicator_columns"] = 0
    header["decision"] = {
        "thresholds": vars(Thresholds.plain(len(header["classes"]))),
        "model": header["decision"] | {"form": 1},
        "outlook": None,
    }
    header["format1_shards"] = True
    if header["positive"] is None and len(header["classes"]) == 2:
        header["positive"] = header["classes"][1]
    header["towards"] = header["positive"]
    if training := archive.arrays.get("training"):
        training["groups"] = np.arange(len(training["targets"]))


def restore_shards(estimator: CrossEntropyEstimator, backend: str, targets: Rows) -> None:
    """Have a codec sample, cut and measure its text as it did then."""
    if isinstance(estimator, Codec):
        estimator.format1_ranks = partial(_ranks, targets)
        for name, value in _CODEC_SETTINGS.get(backend, {}).items():
            setattr(estimator, name, value)


def has_old_shards(estimator: CrossEntropyEstimator) -> bool:
    """Whether `restore_shards` was applied, which a model that is saved again must remember."""
    return isinstance(estimator, Codec) and estimator.format1_ranks is not None


def _ranks(targets: Rows, texts: Sequence[str]) -> Rows:
    """By checksum, in which letter case counted. Those that were held out come last."""
    ranks, copies = np.array([zlib.crc32(encode(text) + b"\n") for text in texts]), Counter(texts)
    single = np.array([copies[text] == 1 for text in texts])
    step = max(4, min(10, len(texts) // 150), len(texts) // 1000)
    for target in np.unique(targets):
        ranks[np.flatnonzero(single & (targets == target))[1::step]] += 2**32
    return ranks
