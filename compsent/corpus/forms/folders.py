"""A folder or a zip archive: which of its files are the corpus, and how they are arranged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain

from compsent.corpus import names
from compsent.corpus.cells import listed
from compsent.corpus.forms.contents import Contents, has_labels, is_table, named_alike, same_kind
from compsent.corpus.forms.members import Member
from compsent.corpus.forms.parallel import find_parallel, side_by_side
from compsent.corpus.forms.titles import distinguishing_names, find_parts, labelled_by_origin
from compsent.corpus.records import ADDED_COLUMNS, Hints, Records, Row, aligned, within

_ABOUT = re.compile(r"(.*\.)?(readme|licen[cs]e)(\..*)?", re.IGNORECASE)
_NO_CLASSES = {"labels", "classes", "categories", "mapping", "vocab", "vocabulary", "stopwords"}
_MANY = 30  # files

Common = dict[str, str]  # the cells that the folders above give to every row


def read_folder(files: list[Member], source: str, hints: Hints) -> Records:
    """Names of files and folders go in the column `origin`. They label bare text, and no more."""
    folder = _Folder(Contents(source, hints))
    # `unsup` holds the unlabelled reviews of the IMDb corpus.
    wanted = [f for f in files if not _ABOUT.fullmatch(f.name) and "unsup" not in f.parts[:-1]]
    rows = list(folder.rows(wanted, 0, {}))
    told = folder.contents.notes
    notes = [f"{file.path}: {note}" for file in told if file in folder.used for note in told[file]]
    if skipped := _unused(files, folder.used):
        notes.append(f"Skipped, as no part of the corpus: {listed(skipped, 8)}.")
    form = " in ".join(filter(None, [folder.form, listed(sorted(folder.contents.encodings))]))
    if any(len(cells.keys() - ADDED_COLUMNS) > 1 for _, _, cells in rows):
        return Records(source, form, aligned(rows, notes), notes)
    is_plain = not any("origin" in cells for _, _, cells in rows)
    return Records(source, form, aligned(labelled_by_origin(rows), notes), notes, is_plain)


def _unused(files: list[Member], used: set[Member]) -> list[str]:
    """The files not used, or their folder where all of it is so."""

    def paths_down_to(file: Member) -> Iterator[str]:
        return accumulate(file.parts, "{}/{}".format)

    busy = {path for file in used for path in paths_down_to(file)}
    idle = ([p for p in paths_down_to(file) if p not in busy] for file in files if file not in used)
    return list(dict.fromkeys(paths[0] for paths in idle if paths))


class _Folder:
    def __init__(self, contents: Contents) -> None:
        self.contents, self.form = contents, ""
        self.used: set[Member] = set()

    def rows(self, files: list[Member], depth: int, common: Common) -> Iterator[Row]:
        """The rows of the files below one folder, which is this deep."""
        loose = [file for file in files if len(file.parts) == depth + 1]
        folders: dict[str, list[Member]] = {}
        for file in files:
            if len(file.parts) > depth + 1:
                folders.setdefault(file.parts[depth], []).append(file)
        entries = dict.fromkeys(file.parts[depth] for file in files)
        if "split" not in common and (parts := find_parts(entries)):
            for part, own in parts.items():
                is_folder = len(own) == 1 and own[0] in folders
                inside = [file for file in files if file.parts[depth] in own]
                yield from self.rows(inside, depth + is_folder, common | {"split": part})
        elif len(folders) > 1 and not self._outweigh(loose, files):
            yield from self._class_folders(folders, depth, common)
        elif len(folders) == 1 and _size(chain(*folders.values())) > _size(loose):
            (inside,) = folders.values()  # a wrapper, as unpacking leaves, or a lone class
            if "split" in common and all(len(file.parts) == depth + 2 for file in inside):
                yield from self._class_folders(folders, depth, common)
            else:
                yield from self.rows(inside, depth + 1, common)
        elif loose:
            yield from self._loose_files(loose, common)

    def _outweigh(self, loose: list[Member], files: list[Member]) -> bool:
        """Whether tables with labels are most of a folder, and so its folders no classes."""
        tables = list(filter(is_table, loose))
        is_most = _size(tables) > _size(files) / 2
        return is_most and any(has_labels(self.contents.table(file)) for file in tables)

    def _class_folders(
        self, folders: dict[str, list[Member]], depth: int, common: Common
    ) -> Iterator[Row]:
        """Each file below is a document, unless the folder is a corpus in its own right."""
        holds_tables = partial(self.contents.tables, may_be_documents=True)
        are_corpora = all(len(files) == 1 or holds_tables(files) for files in folders.values())
        corpora = {
            name
            for name, files in folders.items()
            if are_corpora
            or any(map(is_table, files))
            or (len(files) <= _MANY and find_parts({file.parts[depth + 1] for file in files}))
        }
        self.form = "a folder per class"
        self.contents.decode([f for name in folders if name not in corpora for f in folders[name]])
        for name, files in folders.items():
            cells = {"origin": name} | common
            if name in corpora:
                yield from self.rows(files, depth + 1, cells)
            else:
                yield from self._documents(files, cells)

    def _loose_files(self, files: list[Member], common: Common) -> Iterator[Row]:
        """Labels in the data come first: in tables, or in a file of their own."""
        contents = self.contents
        titles = distinguishing_names((file.name for file in files), common.get("split", ""))
        stems = dict(zip(files, titles, strict=True))
        are_numbered = self._are_numbered_documents(titles, common)
        tables = contents.tables(files, may_be_documents=are_numbered)
        bare = [file for file in files if file not in tables]
        if not any(map(has_labels, tables.values())):
            if len(files) <= _MANY and not are_numbered:
                named = [file for file in bare if names.head_word(stems[file]) in names.LABEL]
                every = tables | {file: contents.lines(file) for file in named_alike(bare) + named}
                if parallel := find_parallel(every, stems):
                    self.form = "parallel files"
                    self.used.update(parallel)
                    return self._of(parallel[0], side_by_side(parallel, every, stems), common)
            if _size(bare) >= _size(tables):
                return self._bare_files(bare, common, are_numbered=are_numbered)
        self.form = "tables"
        chosen = same_kind(tables)
        return self._each_of(chosen, [tables[file] for file in chosen], common)

    def _bare_files(
        self, files: list[Member], common: Common, *, are_numbered: bool
    ) -> Iterator[Row]:
        alike = [f for f in named_alike(files) if f.name.partition(".")[0] not in _NO_CLASSES]
        has_lines = ("\n" in text.strip() for text in self.contents.decode(alike))
        if are_numbered or not (common or any(has_lines)):
            self.form = self.form or "a document a file"
            folder = {"origin": files[0].parts[-2]} if files[0].parts[1:] else {}
            return self._documents(files, folder | common)
        self.form = self.form or ("a file per class" if alike[1:] else "a document a line")
        return self._each_of(alike, list(map(self.contents.lines, alike)), common)

    def _are_numbered_documents(self, stems: list[str], common: Common) -> bool:
        """A few numbered files at the top may be classes, such as of stars."""
        hints = self.contents.hints
        is_one_class = "origin" in common or hints.one_of_several
        are_numbered = sum(bool(re.search(r"\d", stem)) for stem in stems) > len(stems) / 2
        return are_numbered and (len(stems) > _MANY or hints.streaming or is_one_class)

    def _documents(self, files: list[Member], common: Common) -> Iterator[Row]:
        self.used.update(files)
        for file, text in zip(files, self.contents.decode(files), strict=True):
            yield self.contents.whole(file, text, common)

    def _each_of(
        self, files: list[Member], rows: Sequence[Iterable[Row]], common: Common
    ) -> Iterator[Row]:
        """The rows of several files, each with its name as `origin` unless a folder gives one."""
        stems = distinguishing_names((file.name for file in files), common.get("split", ""))
        for file, own, stem in zip(files, rows, stems, strict=True):
            origin = {"origin": stem} if files[1:] or "split" in common else {}
            yield from self._of(file, own, origin | common)

    def _of(self, file: Member, rows: Iterable[Row], common: Common) -> Iterator[Row]:
        self.used.add(file)
        return within(file.path, rows, common | {"file": file.path})


def _size(files: Iterable[Member]) -> int:
    return sum(file.size for file in files)
