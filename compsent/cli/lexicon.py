"""compsent lexicon"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, note, show
from compsent.cli.reading import Reading
from compsent.corpus import Cleaning, read_corpus
from compsent.errors import InputError
from compsent.files import check_outputs, replacing
from compsent.report.escaping import to_json
from compsent.report.table import Column, Table

if TYPE_CHECKING:
    from compsent.backends.words.lexicon.reviews import Reviews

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
    from compsent.backends.words.lexicon.extractor import Extractor
    from compsent.backends.words.lexicon.features import word_features

    if words and extractor:
        raise InputError("--words trains an extractor and --extractor applies one; give only one")
    if (save_extractor or neutral or word_columns) and not words:
        raise InputError("--save-extractor, --neutral and --word-columns need a list; give --words")
    check_outputs([output, save_extractor], [data, descriptions, news, words, extractor])
    model = Extractor.from_json(Path(extractor).read_bytes(), extractor) if extractor else None
    reviews = _read_reviews(data, reading, language, min_count)

    labels = _label(reviews, _read_words(words, word_columns), neutral or []) if words else {}
    if words or model:
        features = word_features(reviews, _read_texts(descriptions), _read_texts(news))
        model = model or Extractor.train(features, labels)
        opinions = model.opinions(features)
    else:
        if descriptions or news:
            note("Only an extractor uses --descriptions and --news; give --words or --extractor.")
        opinions = reviews.opinions()

    rows = reviews.ranked(opinions)[:top]
    columns = [column for column in _COLUMNS if column.key in rows[0]]
    if model and save_extractor:
        _write(save_extractor, model.to_json(), "the extractor")
    if output:
        _write(output, _as_file(Table(columns, rows), output), f"{len(rows):,} words")
    method = "an extractor" if model else "ratings alone"
    shown = rows[: top or SHOWN] if format is Format.TABLE else rows
    notes = [f"The first {len(shown)} of {len(rows):,} words."] if shown != rows else []
    title = f"Opinion words by {method} (language: {reviews.language})"
    document = {"method": method, "language": reviews.language, "words": rows}
    show(format, document, Table(columns, shown, title, notes))


def _read_reviews(data: str | None, reading: Reading, language: str, least: int) -> "Reviews":
    from compsent.backends.words.lexicon.reviews import Reviews
    from compsent.backends.words.romip import Romip

    language = Romip(language=language).language  # checks the code
    corpus = reading.read(data)
    labels_chosen = reading.scale or reading.label_column
    ratings = corpus.ratings if corpus.ratings and not labels_chosen else corpus.labels
    return Reviews(list(map(Cleaning("keep"), corpus.texts)), ratings, language, least)


def _read_texts(path: str | None) -> list[str]:
    if not path:
        return []
    corpus = read_corpus(path, labelled=False)
    note(*corpus.notes)
    return list(map(Cleaning("keep"), corpus.texts))


def _read_words(path: str, columns: str | None) -> list[tuple[str, str]]:
    if columns:
        word, comma, label = columns.partition(",")
        if not comma:
            raise InputError(f"--word-columns takes two columns, such as 1,2, not {columns!r}")
        corpus = read_corpus(path, text_column=word, label_column=label, labelled=False)
    else:
        try:
            corpus = read_corpus(path)
        except InputError:  # the words may all have one label, or none
            corpus = read_corpus(path, labelled=False)
    if not corpus.labels and len(corpus.columns) > 1:
        raise InputError(
            f"{path} has no evident label column; give --word-columns WORD,LABEL "
            f"(columns: {', '.join(corpus.columns)})"
        )
    note(*corpus.notes)
    return list(zip(corpus.texts, corpus.labels or ["opinion"] * len(corpus), strict=True))


def _label(
    reviews: "Reviews", entries: list[tuple[str, str]], neutral: list[str]
) -> dict[str, bool]:
    from compsent.backends.words.lexicon.lists import label_words

    listed = label_words(entries, reviews.language, neutral)
    labels = listed.among(reviews.candidates.words)
    opinions = sum(labels.values())
    others = f"labelled {', '.join(listed.neutral)}" if listed.neutral else "that the list lacks"
    note(f"Learning from {opinions:,} opinion words and {len(labels) - opinions:,} {others}.")
    if listed.phrases:
        note(f"Entries left out because they are not one word: {listed.phrases:,}.")
    return labels


def _as_file(table: Table, path: str) -> str:
    """The form that the name promises, as that is how `romip` will read it."""
    suffix = Path(path).suffix.lower()
    if suffix == ".json":
        return to_json(table.rows, indent=2) + "\n"
    if suffix == ".jsonl":
        return "".join(to_json(row) + "\n" for row in table.rows)
    return table.csv()


def _write(path: str, text: str, what: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
    note(f"Wrote {what} to {path}.")
