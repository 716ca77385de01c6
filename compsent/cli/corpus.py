"""compsent corpus"""

from typing import Any

from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, note, show
from compsent.cli.reading import DataArgument, Reading
from compsent.corpus.cells import listed
from compsent.report.table import Column, Table

_COLUMNS = [
    Column("class", "class"),
    Column("documents", "documents", "{:,}"),
    Column("characters", "characters", "{:,}"),
    Column("characters_per_text", "per text", "{:,.0f}"),
    Column("min_characters", "least", "{:,}"),
    Column("max_characters", "most", "{:,}"),
    Column("words"),
    Column("words_per_text", "words a text", "{:,.1f}"),
    Column("words_per_sentence", "a sentence", "{:,.1f}"),
    Column("distinct_words", "distinct", "{:,}"),
]
_CONFLICTS_SHOWN = 10


@with_groups
def corpus(
    data: DataArgument = None, *, reading: Reading, format: FormatOption = Format.TABLE
) -> None:
    """Describe a corpus: classes, lengths, words, duplicates and conflicting labels."""
    from compsent.corpus.statistics import analyse

    figures = analyse(reading.read(data, labelled=False))
    if len(figures["classes"]) < 2:
        note("To compare or train, two classes are needed; --label-column names their column.")
    rows = [{"class": label, **row} for label, row in figures["per_class"].items()]
    notes = [
        "Counted before cleaning. Blanks separate words; . ? and ! end sentences.",
        f"Duplicates after cleaning: {figures['duplicates']:,}."
        f" Near copies: {figures['near_copies']:,}."
        f" Groups that stay together: {figures['groups']:,}."
        f" Texts with conflicting labels: {figures['conflicting_labels']:,}.",
    ]
    if figures["multi_label"]:
        notes.append("A document counts under each of its labels, and once under (all).")
    summary = Table(_COLUMNS, [*rows, {"class": "(all)", **figures}], figures["name"], notes)
    show(format, figures, summary, *_conflict_tables(figures["conflicts"]))


def _conflict_tables(conflicts: list[dict[str, Any]]) -> list[Table]:
    rows = [
        conflict | {key: listed(map(str, conflict[key]), 6) for key in ("rows", "labels")}
        for conflict in conflicts[:_CONFLICTS_SHOWN]
    ]
    more = ["--format json lists them all."] if len(conflicts) > len(rows) else []
    columns = [Column(key, key) for key in ("rows", "labels", "text")]
    return [Table(columns, rows, "Conflicting labels", more)] if rows else []
