"""A classifier as one file: a zip of plain arrays and a JSON header, so loading runs no code.

docs/models.md states the format. Every version that was ever written must keep loading.
"""

import json
import zipfile
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from compsent import __version__, registry
from compsent.arrays import State
from compsent.classifier import Classifier, Method
from compsent.corpus import Cleaning
from compsent.decision import Decision
from compsent.discovery import Backend
from compsent.errors import InputError, describe
from compsent.files import PathLike, replacing

FORMAT_VERSION = 1
_HEADER = "compsent.json"


def save(classifier: Classifier, path: PathLike) -> None:
    """Write `classifier` to `path`, atomically."""
    estimator = classifier.estimator
    backend = registry.identify(estimator)
    if backend is None:
        raise InputError(
            f"{type(estimator).__name__} is not a registered backend, so nothing could load its "
            "model; package it with `compsent plugin new`"
        )
    header = {
        "format": FORMAT_VERSION,
        "compsent": __version__,
        "backend": backend.name,
        "package": backend.package,
        "options": estimator.options,
        "classes": [np.asarray(label).item() for label in estimator.classes],
        "protocol": classifier.method.protocol,
        "positive": np.asarray(classifier.method.positive).item(),
        "cleaning": asdict(classifier.method.cleaning),
        "alphabet": classifier.alphabet,
        "decision": {k: np.asarray(v).tolist() for k, v in vars(classifier.decision).items()},
    }
    if classifier.training:
        texts, targets = classifier.training
        folder, arrays = "training", _pack(texts) | {"targets": targets}
    else:
        folder, arrays = "state", estimator.save_state() or {}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            with archive.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: PathLike) -> Classifier:
    """Read a classifier, or say what is wrong with the file."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such model file; make one with `compsent train`")
    try:
        with zipfile.ZipFile(path) as archive:
            # Nothing is compressed, so a small file cannot unpack into a huge one.
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise ValueError("it has compressed members")
            header = json.loads(archive.read(_HEADER))
            backend = _backend(header, path)
            return _rebuild(
                backend, header, _arrays(archive, "state"), _arrays(archive, "training")
            )
    except InputError:
        raise
    except Exception as error:  # whatever a damaged file makes a reader or a backend raise
        raise InputError(
            f"{path} is damaged or is not a compsent model ({describe(error)}); "
            "copy it again, or make a new one with `compsent train`"
        ) from None


def _backend(header: dict[str, Any], path: PathLike) -> Backend:
    if header["format"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has model format {header['format']}, and this compsent reads up to "
            f"{FORMAT_VERSION}; upgrade compsent"
        )
    try:
        return registry.find(header["backend"])
    except InputError:
        raise InputError(
            f"{path} needs the backend {header['backend']}; install or repair {header['package']}"
        ) from None


def _rebuild(backend: Backend, header: dict[str, Any], state: State, stored: State) -> Classifier:
    estimator = backend.load()(**header["options"])
    estimator.classes, training = header["classes"], None
    if stored:
        training = _unpack(stored), stored["targets"]
        estimator.fit(training[0], [header["classes"][target] for target in training[1]])
    else:
        estimator.load_state(state)
    numbers: dict[str, Any] = {k: np.array(v, dtype=float) for k, v in header["decision"].items()}
    rule = Decision(**numbers)
    if {len(rule.prior), len(rule.tilts), len(rule.offsets)} != {len(estimator.classes)}:
        raise ValueError("its decision rule does not fit its classes")
    method = Method(
        header["protocol"] == "paper", Cleaning(**header["cleaning"]), header["positive"]
    )
    return Classifier(estimator, method, rule, header["alphabet"], training)


def _arrays(archive: zipfile.ZipFile, folder: str) -> State:
    arrays = {}
    for name in archive.namelist():
        if name.startswith(f"{folder}/"):
            with archive.open(name) as member:
                key = name.removeprefix(f"{folder}/").removesuffix(".npy")
                arrays[key] = np.lib.format.read_array(member, allow_pickle=False)
                member.read()  # reaching the end is what checks the checksum
    return arrays


def _pack(texts: list[str]) -> State:
    return {
        "utf8": np.frombuffer("".join(texts).encode(), dtype=np.uint8),
        "offsets": np.cumsum([0, *map(len, texts)]),
    }


def _unpack(stored: State) -> list[str]:
    joined = stored["utf8"].tobytes().decode()
    return [joined[start:end] for start, end in pairwise(stored["offsets"].tolist())]
