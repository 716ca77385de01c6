"""compsent backends"""

import inspect
from typing import TYPE_CHECKING, Annotated, Any

import typer

from compsent.cli.output import Format, FormatOption, show
from compsent.errors import InputError
from compsent.report.table import Column, Table

if TYPE_CHECKING:
    from compsent.registry.discovery import Backend


def backends(
    name: Annotated[str | None, typer.Argument(help="Explain this backend's options.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the backends, with their options, defaults and packages."""
    from compsent.registry import discovery, specs

    if name:
        entry = _describe(specs.find(name.lower()))
        columns = [Column(key, key) for key in ("option", "default", "allowed", "help")]
        rows = [
            {"option": key, **about, "default": _spell(about["default"])}
            for key, about in entry["options"].items()
        ]
        title = f"{entry['name']} ({entry['package']}): {entry['summary']}"
        show(format, entry, Table(columns, rows, title, _lacks([entry])))
        return

    catalogue = discovery.installed()
    entries = []
    for backend in catalogue.backends.values():
        try:
            entries.append(_describe(backend))
        except InputError as error:
            catalogue.problems.append((backend.package, str(error)))
    rows = [entry | {"options": _defaults(entry["options"])} for entry in entries]
    columns = [Column(key, key) for key in ("name", "package", "summary", "options")]
    notes = [f"Broken plugin {package}: {cause}" for package, cause in catalogue.problems]
    notes += _lacks(entries)
    problems = [{"package": package, "cause": cause} for package, cause in catalogue.problems]
    table = Table(columns, rows, notes=[*notes, "`compsent backends NAME` explains the options."])
    show(format, {"backends": entries, "problems": problems}, table)


def _describe(backend: "Backend") -> dict[str, Any]:
    estimator = backend.load()
    return {
        "name": backend.name,
        "package": backend.package,
        "summary": inspect.cleandoc(estimator.__doc__ or "").partition("\n")[0],
        "lacking": estimator.lacking(),
        "options": {
            name: {"default": option.default, "allowed": option.allowed, "help": option.help}
            for name, option in estimator.declared_options().items()
        },
    }


def _lacks(entries: list[dict[str, Any]]) -> list[str]:
    return [
        f"{entry['name']} cannot run: {entry['lacking']}" for entry in entries if entry["lacking"]
    ]


def _defaults(options: dict[str, Any]) -> str:
    return " ".join(f"{name}={_spell(about['default'])}" for name, about in options.items())


def _spell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
