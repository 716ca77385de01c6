"""Writing files so that nothing is ever lost."""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from compsent.errors import InputError

PathLike = str | os.PathLike[str]


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """Refuse, before any work is done, an output that is an input or cannot be written."""
    inputs = list(inputs)
    sources = [Path(source).resolve() for source in inputs if source and Path(source).exists()]
    taken: set[Path] = set()
    for output in filter(None, outputs):
        path = Path(output).resolve()
        if path.is_dir():
            raise InputError(f"{output} is a folder; name a file to write")
        if path.is_file() and (
            any(path.samefile(source) or path.is_relative_to(source) for source in sources)
            or ("-" in inputs and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())))
        ):
            raise InputError(f"{output} is an input; choose another name for the output")
        if path in taken:
            raise InputError(f"{output} is named for two outputs; give each its own name")
        if not path.parent.is_dir():
            raise InputError(f"{output}: its folder does not exist; create it first")
        _check_writable(output)
        taken.add(path)


def _check_writable(output: PathLike) -> None:
    """A rename would replace even a read-only file, and the superuser may write anywhere."""
    path = Path(output).resolve()
    places = {} if _is_device(output) else {"it": path, "its folder": path.parent}
    for name, place in places.items():
        if place.exists() and not (place.stat().st_mode & 0o222 and os.access(place, os.W_OK)):
            raise InputError(f"{output}: {name} is read-only; change that, or choose another place")
    if places and path.exists():
        try:
            path.open("ab").close()
        except PermissionError:  # on Windows, as while Excel has it open
            raise InputError(f"{output}: another program has it open; close it there") from None


def _is_device(path: PathLike) -> bool:
    """Or a pipe: it is written to, and never replaced."""
    return Path(path).exists() and not Path(path).is_file()


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is complete."""
    _check_writable(path)
    try:
        with Path(path).open("wb") if _is_device(path) else _draft(Path(path).resolve()) as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: cannot write it ({error.strerror}); try another place") from None


@contextmanager
def _draft(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
