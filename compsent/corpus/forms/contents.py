"""What a folder's files hold: whole documents, lines or tables."""

import io
from dataclasses import replace
from pathlib import PurePath

from compsent.corpus import names
from compsent.corpus.columns import Columns
from compsent.corpus.forms import lines, streams
from compsent.corpus.forms.decoding import decode_lines, detect_encoding
from compsent.corpus.forms.files import TABLE_SUFFIXES, read_file, suffix
from compsent.corpus.forms.members import Member
from compsent.corpus.limits import MAX_BYTES, check_limit
from compsent.corpus.records import Hints, Origin, Row
from compsent.corpus.tables import DataTable
from compsent.errors import InputError

Tables = dict[Member, DataTable]


def is_table(file: Member) -> bool:
    """By its name."""
    return suffix(file.name) in TABLE_SUFFIXES


def named_alike(files: list[Member]) -> list[Member]:
    """Those that share the largest file's suffix, as pos.txt and neg.txt do, or its stem."""
    largest = max(files, key=lambda file: file.size).name if files else ""
    stem = PurePath(largest).stem
    return [f for f in files if suffix(f.name) == suffix(largest) or PurePath(f.name).stem == stem]


class Contents:
    """Reads the files of one source, within the limit for all of them."""

    def __init__(self, source: str, hints: Hints) -> None:
        self.source, self.hints = source, hints
        self.notes: dict[Member, list[str]] = {}
        self.encodings: set[str] = set()
        self._texts: dict[Member, str] = {}
        self._tables: Tables = {}
        self._sizes: dict[Member, int] = {}
        self._size = self._documents = 0

    def tables(self, files: list[Member], *, may_be_documents: bool) -> Tables:
        """Those named as tables. Unless these have labels, others too if the largest is one."""
        tables = {file: self.table(file) for file in files if is_table(file)}
        others = named_alike([file for file in files if file not in tables])
        if not others or any(map(has_labels, tables.values())):
            return tables
        try:
            largest = self.table(max(others, key=lambda file: file.size))
        except InputError:
            if may_be_documents:  # which can hold anything
                return tables
            raise
        has_columns = "label" in largest.columns or (len(largest.columns) > 1 and len(largest) > 1)
        if not has_columns or (may_be_documents and not has_labels(largest)):
            return tables
        return {file: self.table(file) for file in files if file in tables or file in others}

    def table(self, file: Member) -> DataTable:
        if file not in self._tables:
            stream = io.BytesIO(self._bytes(file))
            records = read_file(stream, self._name(file), replace(self.hints, streaming=False))
            self._tables[file] = DataTable(records.source, records.rows)
            self.notes[file] = records.notes
        return self._tables[file]

    def whole(self, file: Member, text: str, common: dict[str, str]) -> Row:
        self._documents += 1
        self.notes.pop(file, None)
        return Origin("", file.path), self._documents, {"text": text, **common, "file": file.path}

    def lines(self, file: Member) -> DataTable:
        (text,) = self.decode([file])
        self.notes.pop(file, None)
        records = lines.plain(io.StringIO(text, newline=""), self._name(file))
        return DataTable(records.source, records.rows)

    def decode(self, files: list[Member]) -> list[str]:
        """Each file's text. One in a legacy encoding is too short to judge, so those are pooled."""
        contents = {file: self._bytes(file) for file in files if file not in self._texts}
        given = self.hints.encoding
        found = {f: given or detect_encoding(data, self._name(f)) for f, data in contents.items()}
        legacy = [file for file in contents if not found[file].lower().startswith("utf")]
        if legacy and not given:
            pooled = detect_encoding(b"\n".join(map(contents.__getitem__, legacy)), self.source)
            found |= dict.fromkeys(legacy, pooled)
        self.encodings |= {found[file] for file in legacy}
        for file, data in contents.items():
            decoded = decode_lines(io.BytesIO(data), found[file], self._name(file))
            self._texts[file] = "".join(decoded)
        return [self._texts[file] for file in files]

    def _name(self, file: Member) -> str:
        return f"{self.source}/{file.path}"

    def _bytes(self, file: Member) -> bytes:
        with file.open(self.source) as stream:
            data = streams.read_all(stream, self._name(file))
        self._size += len(data) - self._sizes.get(file, 0)
        self._sizes[file] = len(data)
        check_limit(self._size, MAX_BYTES, "bytes", self.source)
        return data


def has_labels(table: DataTable) -> bool:
    """It has texts, and labels that recur or are lists."""
    columns = Columns(table)
    texts = columns.take(columns.texts())
    labels = [columns.free[name] for name in columns.labels() if texts]
    return any(column.is_nested or not column.is_varied for column in labels)


def same_kind(tables: Tables) -> list[Member]:
    """The largest table that has labels, and those with texts like its own: no list of classes."""
    main = max(tables, key=lambda file: (has_labels(tables[file]), file.size))
    kinds = _text_kinds(tables[main])
    return [file for file in tables if file == main or _text_kinds(tables[file]) & kinds]


def _text_kinds(table: DataTable) -> set[tuple[str, bool]]:
    """Its likely text columns: by name, with usual names as one, and by content if unnamed."""
    columns = Columns(table)
    return {
        (
            "text" if names.plain_name(name) in names.TEXT else names.plain_name(name),
            names.is_unnamed(name) and columns.free[name].is_prose,
        )
        for name in columns.texts()
    }
