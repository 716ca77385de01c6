"""The argument and options of every command that reads a corpus."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from compsent.cli.output import note
from compsent.corpus import Corpus, read_corpus

DataArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[DATA]",
        help="A file, a folder, - for standard input, polarity, or demo (the default).",
    ),
]
TextColumnOption = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The texts' column, by name or number.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as cp1251. Detected by default.")
]


@dataclass(frozen=True)
class Reading:
    text_column: TextColumnOption = None
    label_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The labels' column, by name or number.")
    ] = None
    second_label_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of a second assessor's labels.")
    ] = None
    group_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Keep documents with one value here in one fold."),
    ] = None
    encoding: EncodingOption = None
    scale: Annotated[
        int | None, typer.Option(metavar="2|3|5", help="Map ratings to this many classes.")
    ] = None
    source_scale: Annotated[
        int | None, typer.Option(metavar="5|10", help="The top rating. Inferred by default.")
    ] = None
    labels: Annotated[
        str | None, typer.Option(metavar="A,B", help="Keep only documents with these labels.")
    ] = None
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Keep only such rows. May be repeated."),
    ] = None
    drop_duplicates: Annotated[
        bool, typer.Option("--drop-duplicates", help="Keep one copy of each text.")
    ] = False

    def read(self, source: str | None, **more: Any) -> Corpus:
        """Read `source`, and say what was read. `more` adds to or overrides the options."""
        options = vars(self).copy()
        options["keep_labels"] = options.pop("labels")
        del options["drop_duplicates"]
        corpus = read_corpus(source, **options | more)
        if self.drop_duplicates:
            corpus = corpus.without_duplicates()
        note(*corpus.notes)
        return corpus
