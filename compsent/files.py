"""Writing files so that nothing is ever lost."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from compsent.errors import InputError

PathLike = str | os.PathLike[str]


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """Refuse, before any work is done, an output that is an input or cannot be written."""
    sources = [Path(source).resolve() for source in inputs if source and Path(source).exists()]
    taken: set[Path] = set()
    for output in filter(None, outputs):
        path = Path(output).resolve()
        if path.is_dir():
            raise InputError(f"{output} is a folder; name a file to write")
        if path.exists() and any(path.samefile(s) or path.is_relative_to(s) for s in sources):
            raise InputError(f"{output} is an input; choose another name for the output")
        if path in taken:
            raise InputError(f"{output} is named for two outputs; give each its own name")
        if not path.parent.is_dir():
            raise InputError(f"{output}: its folder does not exist; create it first")
        taken.add(path)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is complete."""
    is_device = Path(path).exists() and not Path(path).is_file()  # or a pipe: never replace it
    try:
        with Path(path).open("wb") if is_device else _draft(Path(path).resolve()) as file:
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
