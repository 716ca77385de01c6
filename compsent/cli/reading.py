"""The argument and options of every command that reads a corpus."""

from dataclasses import dataclass
from pathlib import Path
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
    list[str] | None,
    typer.Option(metavar="COLUMN", help="The texts' column, by name or number. Repeat to join."),
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as cp1251. Detected by default.")
]


@dataclass(frozen=True)
class Reading:
    text_column: TextColumnOption = None
    label_column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="The labels' column, by name or number. Repeat for one-hot."
        ),
    ] = None
    multi_label: Annotated[
        str | None, typer.Option(metavar="SEP", help="The separator between a row's labels.")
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
        list[int] | None,
        typer.Option(
            metavar="5|10", help="The top rating; repeat for each source. Inferred by default."
        ),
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

    def read(self, *sources: str | None, **more: Any) -> Corpus:
        """Read the sources as one corpus, and say what was read. `more` overrides the options."""
        source = [Path(str(each)) for each in sources] if len(sources) > 1 else sources[0]
        options = vars(self).copy()
        options["keep_labels"] = options.pop("labels")
        del options["drop_duplicates"]
        corpus = read_corpus(source, **options | more)
        if self.drop_duplicates:
            corpus = corpus.without_duplicates()
        note(*corpus.notes)
        return corpus
