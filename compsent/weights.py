"""Pretrained weights for plugins: found in a folder or on the Hugging Face Hub, and pinned.

A plugin that uses this module depends on `huggingface_hub`; compsent itself does not.
"""

import fnmatch
import hashlib
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from compsent.errors import InputError


@dataclass(frozen=True)
class ModelFiles:
    """The files that a backend reads, as glob patterns. No others are downloaded."""

    weights: tuple[str, ...]  # alternatives, of which the first that matches is taken
    others: tuple[str, ...]  # taken where the model has them


@dataclass(frozen=True)
class Checkpoint:
    """One version of a model, on this machine."""

    name: str  # a hub name or a folder
    files: ModelFiles
    folder: Path
    main: Path  # the first file of weights
    revision: str  # the hub's commit; empty for a folder
    sha256: str  # of every file that is read

    @classmethod
    def find(cls, name: str, files: ModelFiles) -> Self:
        """The folder `name`, or else that model of the hub, which is downloaded if need be."""
        return cls._on_disk(name, files, "") or cls._download(name, files, "")

    @property
    def pin(self) -> NDArray[np.str_]:
        """What to keep in `save_state`, for `pinned`."""
        return np.array([self.revision, self.sha256])

    @classmethod
    def pinned(cls, name: str, files: ModelFiles, pin: NDArray[Any], download: bool) -> Self:
        """The very weights that gave `pin`. Anyone may have written a model file, so allow
        `download` only of a model that the backend vouches for, such as its default."""
        revision, sha256 = map(str, pin)
        if not re.fullmatch(r"([0-9a-f]{40})?", revision):
            raise ValueError("its revision is no commit")
        found = cls._on_disk(name, files, revision)
        if not found and not download:
            command = _command(name, revision)
            raise InputError(f"it needs the model {name}; if you trust that, run `{command}`")
        found = found or cls._download(name, files, revision)
        if found.sha256 != sha256:
            raise InputError(
                f"{name} is not the weights that it was trained with; restore those, or train again"
            )
        return found

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[object, ...]]:
        """Another machine keeps the same weights in another place."""
        return self.pinned, (self.name, self.files, self.pin, True)

    @classmethod
    def _on_disk(cls, name: str, files: ModelFiles, revision: str) -> Self | None:
        if Path(name).is_absolute():
            if not Path(name).is_dir():
                raise InputError(f"there is no folder {name}; put the model's files there")
            choices = (cls._read(name, files, Path(name), each, "") for each in files.weights)
            if found := next(filter(None, choices), None):
                return found
            raise _lacks_weights(name, files)

        from huggingface_hub import snapshot_download

        for pattern in files.weights:
            try:
                folder = snapshot_download(
                    name,
                    revision=revision or None,
                    allow_patterns=[pattern, *files.others],
                    local_files_only=True,
                )
            except FileNotFoundError:  # never downloaded, or only in part
                return None
            if found := cls._read(name, files, Path(folder), pattern, Path(folder).name):
                return found
        return None

    @classmethod
    def _download(cls, name: str, files: ModelFiles, revision: str) -> Self:
        from huggingface_hub import list_repo_files, snapshot_download

        try:
            listed = list_repo_files(name, revision=revision or None)
            offered = [pattern for pattern in files.weights if fnmatch.filter(listed, pattern)]
            if not offered:
                raise _lacks_weights(name, files)
            patterns = [offered[0], *files.others]
            wanted = [file for pattern in patterns for file in fnmatch.filter(listed, pattern)]
            size = sum(_size(name, file, revision) for file in wanted)
            print(f"Downloading the model {name} ({size / 1e6:,.0f} MB)", file=sys.stderr)
            folder = snapshot_download(name, revision=revision or None, allow_patterns=patterns)
        except InputError:
            raise
        except Exception as error:  # the hub's own, or those of whichever HTTP library it uses
            raise InputError(
                f"cannot download the model {name} ({type(error).__name__}); check the name, or "
                f"run `{_command(name, revision)}` where there is a network, and copy its cache"
            ) from None
        found = cls._read(name, files, Path(folder), offered[0], Path(folder).name)
        if not found:
            raise _lacks_weights(name, files)
        return found

    @classmethod
    def _read(
        cls, name: str, files: ModelFiles, folder: Path, pattern: str, revision: str
    ) -> Self | None:
        if not (weights := sorted(folder.glob(pattern))):
            return None
        others = sorted(path for other in files.others for path in folder.glob(other))
        digests = b"".join(map(_digest, weights + others))
        return cls(name, files, folder, weights[0], revision, hashlib.sha256(digests).hexdigest())


def _digest(path: Path) -> bytes:
    status = path.stat()
    return _digest_of_version(path, status.st_size, status.st_ctime_ns, status.st_mtime_ns)


@cache
def _digest_of_version(path: Path, *version: int) -> bytes:
    """A file is read again only once it has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _size(name: str, file: str, revision: str) -> int:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    return get_hf_file_metadata(hf_hub_url(name, file, revision=revision or None)).size or 0


def _command(name: str, revision: str) -> str:
    return shlex.join(["hf", "download", name, *(["--revision", revision] if revision else [])])


def _lacks_weights(name: str, files: ModelFiles) -> InputError:
    return InputError(f"{name} has no {' or '.join(files.weights)}; choose a model that has")
