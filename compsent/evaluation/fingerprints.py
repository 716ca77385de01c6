"""A hash of all that could change a backend's scores: options, files, code and libraries."""

import hashlib
import io
import re
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from types import FunctionType

import cloudpickle

from compsent.estimator import CrossEntropyEstimator

# cloudpickle draws one for a class in each process.
_TRACKING_ID = re.compile(rb"\x8c\x20[0-9a-f]{32}")


def fingerprint(estimator: CrossEntropyEstimator) -> bytes:
    """The same in every process, as long as none of that changes."""
    pickler = _CodePickler(pickled := io.BytesIO())
    files = [
        _hash_files([path, *sorted(path.rglob("*"))])
        for path in map(Path, estimator.files.values())
    ]
    pickler.dump((estimator, files, sys.version, zlib.ZLIB_RUNTIME_VERSION))
    return hashlib.sha256(pickled.getvalue()).digest()


class _CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes for a class or a function the hash of its package, and of those of its bases."""

    def persistent_id(self, value: object) -> str | None:
        if not isinstance(value, type | FunctionType):
            return None
        owners = value.__mro__ if isinstance(value, type) else (value,)
        packages = sorted({owner.__module__.partition(".")[0] for owner in owners})
        hashes = [_hash_package(package) for package in packages]
        if None in hashes or "__main__" in packages or "<" in value.__qualname__:
            whole = _TRACKING_ID.sub(b"", cloudpickle.dumps(value))  # no file tells all of it
            return hashlib.sha256(whole).hexdigest() + repr(hashes)
        return f"{value.__module__}.{value.__qualname__}{hashes}"


@cache
def _hash_package(name: str) -> str | None:
    """Its files, and the versions of its distribution and of those that this requires."""
    if name in sys.stdlib_module_names:
        return ""
    module = vars(sys.modules[name]) if name in sys.modules else {}
    found = (file for folder in module.get("__path__", ()) for file in Path(folder).rglob("*"))
    files = sorted(file for file in found if "__pycache__" not in file.parts)
    if not files and module.get("__file__"):
        files = [Path(module["__file__"])]
    return _hash_files(files) + repr(_versions(name)) if files else None


def _versions(package: str) -> dict[str, str]:
    plugins = metadata.entry_points(group="compsent")
    names = {e.dist.name for e in plugins if e.dist and e.module.partition(".")[0] == package}
    for name in list(names) or [package]:
        with suppress(metadata.PackageNotFoundError):
            needed = [line for line in metadata.requires(name) or () if "extra ==" not in line]
            names |= {name, *(re.split(r"[^\w.-]", line)[0] for line in needed)}
    versions = {}
    for name in sorted(names):
        with suppress(metadata.PackageNotFoundError):  # it is required on other platforms
            versions[name] = metadata.version(name)
    return versions


def _hash_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in filter(Path.is_file, paths):
        with path.open("rb") as file:
            digest.update(path.name.encode(errors="surrogatepass"))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
