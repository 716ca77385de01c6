"""compsent lexicon"""

from dataclasses import replace
from typing import Annotated

import typer

from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, note, show
from compsent.cli.reading import Reading
from compsent.errors import InputError
from compsent.files import check_outputs
from compsent.report.table import Column, Table

SHOWN = 25  # words in a terminal table, unless --top says otherwise

_COLUMNS = [
    Column("word", "word"),
    Column("opinion", "opinion", "{:.3f}"),
    Column("reviews", "reviews", "{:,}"),
    Column("mean_rating", "mean rating", "{:.2f}"),
]


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help)


@with_groups
def lexicon(
    reading: Reading,
    data: Annotated[
        str | None,
        typer.Argument(metavar="[REVIEWS]", help="Rated reviews; the demo corpus by default."),
    ] = None,
    descriptions: Annotated[str | None, _file("Neutral descriptions of what is reviewed.")] = None,
    news: Annotated[str | None, _file("General text in the same language.")] = None,
    words: Annotated[str | None, _file("Labelled words to train an extractor on.")] = None,
    word_columns: Annotated[
        str | None, typer.Option(metavar="WORD,LABEL", help="That list's columns, if not evident.")
    ] = None,
    neutral: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="A label that means no opinion. May be repeated."),
    ] = None,
    save_extractor: Annotated[str | None, _file("Save the extractor that --words trains.")] = None,
    extractor: Annotated[str | None, _file("Apply a saved extractor.")] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Such as ru, en or de; none for no lemmas.")
    ] = "auto",
    min_count: Annotated[
        int, typer.Option(min=1, metavar="N", help="Leave out words that occur less often.")
    ] = 4,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep only the first N words.")
    ] = None,
    output: Annotated[str | None, _file("Write the lexicon, for romip:lexicon=FILE.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Rank the words of rated reviews by how likely they are to carry opinion."""
    from compsent.lexicon.ranking import opinion_words

    if (save_extractor or neutral or word_columns) and not words:
        raise InputError("--save-extractor, --neutral and --word-columns need a list; give --words")
    word, comma, label = (word_columns or "").partition(",")
    if word_columns and not comma:
        raise InputError(f"--word-columns takes two columns, such as 1,2, not {word_columns!r}")
    check_outputs([output, save_extractor], [data, descriptions, news, words, extractor])
    corpus = reading.read(data)
    found = opinion_words(
        replace(corpus, ratings=None) if reading.scale or reading.label_column else corpus,
        words=words,
        word_columns=(word, label) if word_columns else None,
        neutral=neutral or (),
        extractor=extractor,
        descriptions=descriptions,
        news=news,
        language=language,
        min_count=min_count,
        top=top,
    )
    note(*found.notes)
    if found.extractor and save_extractor:
        found.extractor.save(save_extractor)
        note(f"Wrote the extractor to {save_extractor}.")
    if output:
        found.save(output)
        note(f"Wrote {len(found.words):,} words to {output}.")

    rows, method = found.words, "an extractor" if found.extractor else "ratings alone"
    shown = rows[: top or SHOWN] if format is Format.TABLE else rows
    notes = [f"The first {len(shown)} of {len(rows):,} words."] if shown != rows else []
    title = f"Opinion words by {method} (language: {found.language})"
    columns = [column for column in _COLUMNS if column.key in rows[0]]
    document = {"method": method, "language": found.language, "words": rows}
    show(format, document, Table(columns, shown, title, notes))
