"""The command line: one thin module per command."""

import gc
import io
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

import typer

from compsent.cli import (
    audit,
    backends,
    bench,
    compare,
    corpus,
    domains,
    evaluate,
    explain,
    lexicon,
    plugin,
    predict,
    strength,
    study,
    train,
)
from compsent.cli.output import note
from compsent.errors import InputError, describe
from compsent.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(compare.compare)
app.command()(study.study)
app.command()(bench.bench)
app.command()(corpus.corpus)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(predict.predict)
app.command()(explain.explain)
app.command()(audit.audit)
app.command()(strength.strength)
app.command()(lexicon.lexicon)
app.command()(domains.domains)
app.command()(backends.backends)
app.add_typer(plugin.app, name="plugin")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"compsent {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Classify text, sentiment first, by compression."""


class _ClosedInput:
    """Stands in for a closed standard input, which only some commands would have read."""

    def __getattr__(self, name: str) -> NoReturn:
        raise InputError("standard input is closed; name a file instead")


def _check_streams() -> None:
    sys.stderr = sys.stderr or io.StringIO()  # or notes would be printed among the results
    sys.stdin = sys.stdin or _ClosedInput()
    if sys.stdout is None:
        raise InputError("standard output is closed; redirect it to a file instead")


def _note_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    note(str(message))


def main() -> None:
    """Run the command line. Exit status: 0 success, 1 a backend failed, 2 bad usage or input."""
    # Work is shared among processes; BLAS threads would only cost start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # files get UTF-8, whatever the locale
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # end as tidily as on Ctrl-C
    gc.set_threshold(100_000)  # imports and corpora make many objects, and next to no garbage
    warnings.showwarning = _note_warning
    try:
        _check_streams()
        app(prog_name="compsent")
    except (InputError, OSError) as error:
        note(f"error: {describe(error)}")
        sys.exit(2)
    finally:
        gc.freeze()  # spares the interpreter a last search for garbage
