"""A study as a TOML file, to publish and rerun. docs/studies.md states the format."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from compsent.errors import InputError, suggest
from compsent.evaluation.study.datasets import NOT_PATHS, Dataset
from compsent.files import PathLike

Kinds = Mapping[str, tuple[type, ...]]

_TEXT, _NUMBER, _FLAG, _COLUMNS = (str,), (int,), (bool,), (str, int, list)
_OPTIONS: Kinds = {
    "backends": (str, list),
    "shots": (str, int, list),
    "tune": _FLAG,
    "positive": (str, int),
    **dict.fromkeys(("repeats", "test_size", "folds", "seed"), _NUMBER),
    **dict.fromkeys(("protocol", "rule", "clean", "copies", "case", "metric", "scheme"), _TEXT),
}
READING: Kinds = {
    "scale": _NUMBER,
    "source_scale": (int, list),
    "drop_duplicates": _FLAG,
    **dict.fromkeys(("text_column", "label_column"), _COLUMNS),
    **dict.fromkeys(("second_label_column", "group_column"), (str, int)),
    **dict.fromkeys(("multi_label", "encoding"), _TEXT),
    **dict.fromkeys(("labels", "where"), (str, list)),
}
_CORPUS: Kinds = {**dict.fromkeys(("data", "name", "test"), _TEXT), **READING}
_IN_WORDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


def is_study_file(source: object) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == ".toml"


def read_study(
    path: PathLike, folder: PathLike | None = None
) -> tuple[list[Dataset], dict[str, Any]]:
    """Its corpora and its options. Paths start from `folder`, which is by default the file's."""
    try:
        found = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it as TOML ({error}); check the file") from None
    corpora = found.pop("corpora", None)
    if not corpora or not isinstance(corpora, list):
        raise InputError(f'{path} names no corpora; add corpora = ["reviews.csv"] or [[corpora]]')
    options = _checked(found, {**_OPTIONS, **READING}, str(path))
    shared = {key: options.pop(key) for key in READING if key in options}

    def placed(source: str | None) -> str | None:
        if source is None or source in NOT_PATHS:
            return source
        return str(Path(folder or Path(path).parent, Path(source).expanduser()))

    datasets = []
    for number, corpus in enumerate(corpora, 1):
        place = f"{path}, corpus {number}"
        own = _checked(corpus if isinstance(corpus, dict) else {"data": corpus}, _CORPUS, place)
        if "data" not in own:
            raise InputError(f'{place} has no path; add data = "reviews.csv"')
        data, test, name = (
            placed(own.pop("data")),
            placed(own.pop("test", None)),
            own.pop("name", ""),
        )
        datasets.append(Dataset(data, name, shared | own, test))
    return datasets, options


def _checked(table: Mapping[str, Any], kinds: Kinds, place: str) -> dict[str, Any]:
    """Keys may have dashes, as on the command line."""
    found = {key.replace("-", "_"): value for key, value in table.items()}
    for key, value in found.items():
        if key in _OPTIONS and key not in kinds:
            raise InputError(f"{place}: {key} holds for the whole study; put it above [[corpora]]")
        if key not in kinds:
            raise InputError(f"{place}: unknown key {key!r}; {suggest(key, kinds)}")
        items = value if isinstance(value, list) else []
        if type(value) not in kinds[key] or any(type(item) not in (str, int) for item in items):
            allowed = " or ".join(_IN_WORDS[kind] for kind in kinds[key])
            raise InputError(f"{place}: {key} must be {allowed}, not {value!r}")
    return found
