"""compsent plugin new, compsent plugin check"""

import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Collection
from contextlib import redirect_stdout
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from string import Template
from threading import Timer
from typing import TYPE_CHECKING, Annotated

import typer

from compsent.cli.output import Format, FormatOption, note, show
from compsent.errors import InputError, suggest
from compsent.report.table import Column, Table

if TYPE_CHECKING:
    from compsent.testing import Case

_QUIET_SECONDS = 2

app = typer.Typer(no_args_is_help=True, help="Start a backend of your own, and check it.")


class Kind(StrEnum):
    CODEC = "codec"
    ESTIMATOR = "estimator"


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The backend's name, such as lz4.")],
    kind: Annotated[
        Kind, typer.Option(case_sensitive=False, help="A compressor, or any other model.")
    ] = Kind.CODEC,
    output: Annotated[
        Path | None, typer.Option(help="The folder to create.  [default: compsent-NAME]")
    ] = None,
) -> None:
    """Write a package with a working backend, ready to install and edit."""
    from compsent.registry import discovery

    name = re.sub(r"^compsent[-_]", "", name.lower())
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise InputError(f"{name!r} cannot name a backend; use a-z, 0-9 and -, a letter first")
    if name in discovery.built_in().backends:
        raise InputError(f"{name} is a built-in backend; choose another name")
    words = re.split(r"[-_]", name)
    package, module = "-".join(["compsent", *words]), "_".join(["compsent", *words])
    folder = output or Path(package)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists; name a new folder with --output")

    title = "".join(word.capitalize() for word in words)
    for path, source in {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}.py": f"{kind}.py",
        f"tests/test_{module}.py": "test.py",
    }.items():
        template = Path(__file__).with_name("templates") / f"{source}.tmpl"
        text = Template(template.read_text("utf-8"))
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(
            text.substitute(name=name, package=package, module=module, title=title), "utf-8"
        )
        print(folder / path)
    # Without its dot, pip would take the folder for the name of a package to download.
    place = folder if folder.is_absolute() else f"./{folder}"
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    note("Next:", f"  pip install -e {quote([str(place)])}", f"  compsent plugin check {name}")


@app.command()
def check(
    backend: Annotated[
        str, typer.Argument(help="A backend or FILE.py:Class, with any options: lz4:level=3.")
    ],
    only: Annotated[str | None, typer.Option(metavar="A,B", help="Run just these checks.")] = None,
    skip: Annotated[str | None, typer.Option(metavar="A,B", help="Leave out these checks.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run the conformance kit on a backend. The exit status is 1 if a check fails."""
    from compsent import testing

    with redirect_stdout(sys.stderr):  # a backend that is being written often prints
        cases = {case.check_name: case for case in testing.cases(backend)}
        wanted, unwanted = _check_names(only, cases) or cases, _check_names(skip, cases)
        rows = _run(
            [case for name, case in cases.items() if name in wanted and name not in unwanted]
        )
    counts = Counter(row["status"] for row in rows)
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    columns = [Column(key, key) for key in ("check", "status", "detail")]
    table = Table(columns, rows, f"Conformance of {backend}", [summary])
    show(format, {"backend": backend, "checks": rows}, table)
    if counts["failed"]:
        raise typer.Exit(1)


def _check_names(text: str | None, known: Collection[str]) -> list[str]:
    names = [name.strip() for name in text.split(",")] if text else []
    for name in names:
        if name not in known:
            raise InputError(f"no check {name!r} applies to this backend; {suggest(name, known)}")
    return names


def _run(cases: list["Case"]) -> list[dict[str, str]]:
    """Once the checks have taken a while, each is named as it starts."""
    if not cases:
        raise InputError("--only and --skip leave no check to run; drop one")
    rows, began = [], time.monotonic()
    for number, case in enumerate(cases, 1):
        progress = f"Check {number} of {len(cases)}: {case.check_name} (--skip leaves one out)"
        telling = Timer(began + _QUIET_SECONDS - time.monotonic(), note, [progress])
        telling.start()
        try:
            rows.append(asdict(case.outcome()))
        finally:
            telling.cancel()
    return rows
