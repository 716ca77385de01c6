"""One description of a table, and its terminal, CSV, Markdown and LaTeX forms."""

import csv
import io
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from compsent.report import latex
from compsent.report.escaping import markdown_cell, printable, spreadsheet_cell


@dataclass(frozen=True)
class Column:
    """`key` picks a row's value and heads the CSV column. People see `title` and `shape`."""

    key: str
    title: str | None = None  # None keeps the column out of the forms that people read
    shape: str | None = None  # for numbers, such as "{:.2f}"; it may name a row's other keys
    best: Callable[[list[Any]], Any] | None = None  # max or min, if a paper would mark the best

    def cell(self, row: dict[str, Any]) -> str:
        value = row.get(self.key)
        if value is None:
            return ""
        return self.shape.format(value, **row) if self.shape else str(value)


@dataclass(frozen=True)
class RateColumn(Column):
    """For positive numbers of any size: one too small for `shape` gets two significant digits."""

    def cell(self, row: dict[str, Any]) -> str:
        text = super().cell(row)
        return f"{row[self.key]:.2g}" if text and not text.strip("0.") else text


@dataclass(frozen=True)
class Table:
    """Rows of plain values. A value that is None or absent leaves its cell empty.

    A row may list under `bold` the keys of its cells that stand out.
    """

    columns: Sequence[Column]
    rows: Sequence[dict[str, Any]]
    title: str = ""
    notes: Sequence[str] = ()

    @property
    def shown(self) -> list[Column]:
        """The columns that people see."""
        return [column for column in self.columns if column.title is not None]

    def text(self, *, terminal: bool = False) -> str:
        """Aligned columns. For a terminal they are styled and folded to fit, never cut short."""
        from rich import box
        from rich.console import Console, detect_legacy_windows
        from rich.table import Table as RichTable
        from rich.text import Text

        table = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
        )
        for column in self.shown:
            heading = Text(printable(column.title or ""))
            table.add_column(heading, justify="right" if column.shape else "left", overflow="fold")
        for row in self.rows:
            table.add_row(
                *(Text(printable(c.cell(row)), "bold" * _is_bold(c, row)) for c in self.shown)
            )
        text = io.StringIO()
        width = shutil.get_terminal_size().columns if terminal else 1000
        styled = terminal and not detect_legacy_windows()  # such a console shows the escape codes
        console = Console(file=text, width=width, force_terminal=styled, force_jupyter=False)
        if self.title:
            console.print(Text(printable(self.title), "bold"), "", sep="\n", soft_wrap=True)
        console.print(table)
        if self.notes:
            console.print(Text("\n".join(["", *map(printable, self.notes)]), "dim"), soft_wrap=True)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def csv(self) -> str:
        """Every column, unrounded."""
        keys = [column.key for column in self.columns]
        return to_csv([keys, *([row.get(key) for key in keys] for row in self.rows)])

    def markdown(self) -> str:
        """The title, a pipe table, and the notes."""
        lines = [
            [markdown_cell(column.title or "") for column in self.shown],
            ["---:" if column.shape else "---" for column in self.shown],
            *([_markdown(column, row) for column in self.shown] for row in self.rows),
        ]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        blocks = [markdown_cell(self.title), table, *map(markdown_cell, self.notes)]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def latex(self) -> str:
        """A floating table, with each column's best in bold too."""
        columns = []
        for column in self.shown:
            values = [row[column.key] for row in self.rows if row.get(column.key) is not None]
            best = [column.best(values)] if column.best and values else []
            cells = [
                latex.escaped(
                    column.cell(row), bold=_is_bold(column, row) or row.get(column.key) in best
                )
                for row in self.rows
            ]
            columns.append([latex.escaped(column.title or ""), *cells])
        alignment = "".join("r" if column.shape else "l" for column in self.shown)
        lines = list(zip(*columns, strict=True))
        return latex.floating_table(alignment, lines, self.title, self.notes)


def _is_bold(column: Column, row: dict[str, Any]) -> bool:
    return column.key in row.get("bold", ())


def _markdown(column: Column, row: dict[str, Any]) -> str:
    text = markdown_cell(column.cell(row))
    return f"**{text}**" if _is_bold(column, row) else text


def to_csv(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """CSV in which no text can become a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [spreadsheet_cell(value) if isinstance(value, str) else value for value in row]
        for row in rows
    )
    return text.getvalue()
