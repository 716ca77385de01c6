"""A folder per class or a file per class, with train and test above them or in their names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from compsent.corpus import names
from compsent.corpus.cells import counted, listed
from compsent.corpus.forms import files
from compsent.corpus.forms.decoding import decode, detect_encoding, is_unicode
from compsent.corpus.limits import MAX_BYTES, check_limit
from compsent.corpus.partitions import PARTS
from compsent.corpus.records import Hints, Records, Row

_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini", re.IGNORECASE)
_ABOUT = re.compile(r"(.*\.)?(readme|licen[cs]e)(\..*)?", re.IGNORECASE)
_STRUCTURED = (*files.JSON_SUFFIXES, *files.TABLE_SUFFIXES, ".xlsx", ".xls", ".ods", ".parquet")
_LABEL_NAMES = names.LABEL | names.RATING


def read_folder(root: Path, hints: Hints) -> Records:
    folder = _Folder(root, hints)
    rows = list(folder.rows(root, {}))
    if folder.skipped:
        skipped = listed((str(path.relative_to(root)) for path in folder.skipped), 6)
        folder.notes.append(f"Skipped, as no part of a class: {skipped}.")
    form = " in ".join(filter(None, [folder.form, listed(sorted(folder.encodings))]))
    address = "{1[file]}, line {0}" if folder.by_line else "{1[file]}"
    return Records(str(root), form, address, iter(rows), folder.notes)


class _Folder:
    def __init__(self, root: Path, hints: Hints) -> None:
        self.root, self.hints = root, hints
        self.form, self.by_line = "a folder", False
        self.notes: list[str] = []
        self.skipped: list[Path] = []
        self.encodings: set[str] = set()
        self.size = self.documents = 0

    def rows(self, folder: Path, common: dict[str, str]) -> Iterator[Row]:
        """`common` holds the cells that the folders above give to every row."""
        entries = _entries(folder)
        folders = [path for path in entries if path.is_dir() and path.name != "unsup"]
        loose = [path for path in entries if path.is_file() and not _ABOUT.fullmatch(path.name)]
        self.skipped += sorted(set(entries).difference(folders, loose))
        if not folders or (len(folders) == 1 < len(loose) and folders[0].name.lower() not in PARTS):
            self.skipped += folders
            yield from self._loose_files(loose, common)
            return
        self.skipped += loose
        parts = [path for path in folders if path.name.lower() in PARTS]
        if not common and any(PARTS[path.name.lower()] == "train" for path in parts):
            self.skipped += [path for path in folders if path not in parts]
            for part in parts:
                yield from self.rows(part, {"split": part.name})
        elif len(folders) == 1 and any(map(Path.is_dir, _entries(folders[0]))):
            yield from self.rows(folders[0], common)  # a wrapper, as unpacking leaves
        else:
            self.form = "a folder per class"
            labels = {path: inner.name for inner in folders for path in _files_below(inner)}
            for path, text in self._texts(list(labels)).items():
                yield from self._whole(path, text, common | {"label": labels[path]})

    def _loose_files(self, paths: list[Path], common: dict[str, str]) -> Iterator[Row]:
        labels = _distinguishing_parts(paths)
        if labels and all(label.lower() in PARTS for label in labels.values()):
            self.form = "a file per part"
            for path, part in labels.items():
                yield from self._table(path, self.hints, {"split": part})
            return
        texts = self._texts([path for path in paths if files.suffix(path) not in _STRUCTURED])
        numbered = any(re.search(r"\d", label) for label in labels.values())
        one_line_each = not any("\n" in text.strip() for text in texts.values())
        if len(texts) == len(paths) and numbered + one_line_each + (len(paths) > 30) >= 2:
            self.form = "a document a file"
            for path, text in texts.items():
                yield from self._whole(path, text, common)
            return
        self.form, self.by_line = "a file per class", True
        for path, label in labels.items():
            cells = common | {"label": label}
            if path not in texts:
                yield from self._table(path, replace(self.hints, labelled=False), cells)
                continue
            lines = re.split(r"\r*\n" if "\n" in texts[path] else "\r", texts[path])
            for number, line in enumerate(lines[:-1] if not lines[-1] else lines, 1):
                yield number, {"text": line, **(cells if line.strip() else {}), **self._file(path)}

    def _whole(self, path: Path, text: str, cells: dict[str, str]) -> Iterator[Row]:
        if files.suffix(path) in _STRUCTURED:
            yield from self._table(path, replace(self.hints, labelled=False), cells)
        else:
            self.documents += 1
            yield self.documents, {"text": text, **cells, **self._file(path)}

    def _table(self, path: Path, hints: Hints, common: dict[str, str]) -> Iterator[Row]:
        """A file with columns of its own. If one is a label, the file's name is none."""
        self.by_line = True
        with files.open_file(path, hints) as records:
            rows = list(records.rows)
        self.notes += [f"{path.name}: {note}" for note in records.notes]
        columns = {name for _, cells in rows for name in cells}
        if any(names.head_word(name) in _LABEL_NAMES for name in columns):
            common = {name: value for name, value in common.items() if name != "label"}
            self.notes.append(f"{path.name}: {counted(len(rows), 'row')} with their own labels.")
        return ((number, common | cells | self._file(path)) for number, cells in rows)

    def _file(self, path: Path) -> dict[str, str]:
        return {"file": path.as_posix().removeprefix(f"{self.root.as_posix()}/")}

    def _texts(self, paths: list[Path]) -> dict[Path, str]:
        """Decode each file. One in a legacy encoding is too short to judge, so those are pooled."""
        contents = {path: self._bytes(path) for path in paths}
        given = self.hints.encoding
        found = {p: given or detect_encoding(data, str(p)) for p, data in contents.items()}
        legacy = [path for path in paths if not is_unicode(found[path])]
        if legacy and not given:
            pooled = detect_encoding(b"\n".join(contents[path] for path in legacy), str(self.root))
            found |= dict.fromkeys(legacy, pooled)
        self.encodings |= {found[path] for path in legacy}
        return {path: decode(data, found[path], str(path)) for path, data in contents.items()}

    def _bytes(self, path: Path) -> bytes:
        if files.suffix(path) in _STRUCTURED:
            return b""
        with files.open_bytes(path) as stream:
            data = files.read_all(stream, str(path))
        self.size += len(data)
        check_limit(self.size, MAX_BYTES, "bytes", str(self.root))
        return data


def _entries(folder: Path) -> list[Path]:
    entries = (path for path in folder.iterdir() if not _CLUTTER.fullmatch(path.name))
    return sorted(entries, key=lambda path: path.name)


def _files_below(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, but never round a loop."""
    above += (folder.resolve(),)
    for path in _entries(folder):
        if path.is_file():
            yield path
        elif path.is_dir() and not any(seen.is_relative_to(path.resolve()) for seen in above):
            yield from _files_below(path, above)


def _distinguishing_parts(paths: list[Path]) -> dict[Path, str]:
    """`neg` and `pos` for rt.neg and rt.pos, or for neg.txt and pos.txt."""
    stems = [re.sub(r"(?i)(\.(txt|csv|tsv|jsonl?))?(\.gz)?$", "", path.name) for path in paths]
    pieces = [re.split(r"([._\- ])", stem) for stem in stems]
    shortest = min(map(len, pieces), default=0)
    start = min(_shared(pieces), shortest - 1)
    end = min(_shared([piece[::-1] for piece in pieces]), shortest - 1 - start)
    return {
        path: "".join(piece[start : len(piece) - end]).strip("._ ")
        for path, piece in zip(paths, pieces, strict=True)
    }


def _shared(lists: list[list[str]]) -> int:
    """How many items they all begin with."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))
