"""Every form of source, turned into the same numbered rows."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from compsent.corpus.forms import folders, named, objects
from compsent.corpus.forms.files import open_file
from compsent.corpus.records import Hints, Records


@contextmanager
def open_source(source: Any, hints: Hints) -> Iterator[Records]:
    """A path, `-`, a corpus's name, or Python objects. A path that exists goes before a name."""
    if source is None:
        yield named.demo()
    elif not isinstance(source, str | os.PathLike):
        yield objects.from_python(source)
    elif source in named.CORPORA and not Path(source).exists():
        yield named.CORPORA[str(source)]()
    elif source not in ("", "-") and Path(source).expanduser().is_dir():
        yield folders.read_folder(Path(source).expanduser(), hints)
    else:
        with open_file(None if source == "-" else Path(source).expanduser(), hints) as records:
            yield records
