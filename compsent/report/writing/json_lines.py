"""JSON Lines, and a JSON array with an object a line."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from compsent.report.escaping import printable_json
from compsent.report.writing.blocks import Block, as_json_value, height

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
# JSON has no raw line end inside a value, so this one parts the values of a list, and nothing else.
_encode_lines = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=("\n", ":")).encode


def lines(blocks: Iterable[Block]) -> Iterator[str]:
    """Each block's lines."""
    for block in blocks:
        keys = (_encode(name).replace("%", "%%") for name in block)
        template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n"
        rows = zip(*map(_values, block.values()), strict=True) if height(block) else []
        yield printable_json("".join(map(template.__mod__, rows)))


def array(blocks: Iterable[Block]) -> Iterator[str]:
    """The same objects, as one JSON document."""
    chunks = (chunk[:-1].replace("\n", ",\n") for chunk in lines(blocks) if chunk)
    return chain(["[", next(chunks, "")], (f",\n{chunk}" for chunk in chunks), ["]\n"])


def _values(cells: list[Any]) -> list[str]:
    """Each cell as JSON. One call for a whole column is several times as fast as one for each."""
    with suppress(TypeError, ValueError):  # it has something that JSON lacks
        if set(map(type, cells)) <= {str, int, float, bool, type(None)}:
            return _encode_lines(cells)[1:-1].split("\n")
        return list(map(_encode, cells))
    return [_encode(as_json_value(cell)) for cell in cells]
