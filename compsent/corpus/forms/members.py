"""The files of a folder or of a zip archive."""

import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from compsent.corpus.forms import streams
from compsent.corpus.limits import MAX_BYTES, check_limit
from compsent.errors import InputError

_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini", re.IGNORECASE)
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype", "content.xml", "xl/workbook.xml"}


@dataclass(frozen=True, eq=False)
class Member:
    parts: tuple[str, ...]  # of its path, from the top
    size: int
    opener: Callable[[], Any]

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @contextmanager
    def open(self, source: str) -> Iterator[Any]:
        """Its bytes, decompressed."""
        with streams.naming_trouble(f"{source}/{self.path}"), self.opener() as stream:
            yield streams.unzipped(stream)


def of_folder(root: Path) -> list[Member]:
    with streams.naming_trouble(str(root)):
        return _in_natural_order(list(_walk(root, (), ())))


def _walk(folder: Path, parts: tuple[str, ...], above: tuple[Path, ...]) -> Iterator[Member]:
    """Links are followed, but never round a loop."""
    above += (folder.resolve(),)
    for entry in list(os.scandir(folder)):
        if _CLUTTER.fullmatch(entry.name):
            continue
        if entry.is_file():
            opener = partial(Path(entry).open, "rb")
            yield Member((*parts, entry.name), entry.stat().st_size, opener)
        elif entry.is_dir() and not any(p.is_relative_to(Path(entry).resolve()) for p in above):
            yield from _walk(Path(entry), (*parts, entry.name), above)


def of_zip(stream: IO[bytes], source: str) -> list[Member] | None:
    """None for a workbook, which is a zip archive too."""
    import zipfile

    def extract(entry: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return io.BytesIO(archive.read(entry))
        except Exception:  # each method of compression fails in its own way
            raise InputError(
                f"{source} is damaged or locked; fetch it again, or unpack it"
            ) from None

    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(f"{source} is a damaged zip archive or workbook; fetch it again") from None
    stream.seek(0)
    check_limit(sum(entry.file_size for entry in archive.infolist()), MAX_BYTES, "bytes", source)
    if _OFFICE_PARTS.intersection(archive.namelist()):
        return None
    files = []
    for entry in archive.infolist():
        parts = PurePosixPath(entry.filename.replace("\\", "/")).parts
        if parts and not entry.is_dir() and not any(map(_CLUTTER.fullmatch, parts)):
            files.append(Member(parts, entry.file_size, partial(extract, entry)))
    return _in_natural_order(files)


def _in_natural_order(files: list[Member]) -> list[Member]:
    """2.txt comes before 10.txt."""

    def padded(name: str) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)

    return sorted(files, key=lambda file: (list(map(padded, file.parts)), file.parts))
