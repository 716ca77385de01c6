"""Every form of source, turned into the same numbered rows."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from compsent.corpus.forms import members, named, objects, streams
from compsent.corpus.forms.files import read_file
from compsent.corpus.forms.folders import read_folder
from compsent.corpus.records import Hints, Records


@contextmanager
def open_source(source: Any, hints: Hints) -> Iterator[Records]:
    """A path, `-`, a corpus's name, or Python objects. A path that exists goes before a name."""
    if source is None:
        yield named.demo()
    elif not isinstance(source, str | os.PathLike):
        yield objects.from_python(source, hints)
    elif source in named.CORPORA and not Path(source).exists():
        yield named.CORPORA[str(source)]()
    elif source not in ("", "-") and (folder := Path(source).expanduser()).is_dir():
        yield read_folder(members.of_folder(folder), str(folder), hints)
    else:
        path = None if source == "-" else Path(source).expanduser()
        name = str(path or streams.STANDARD_INPUT)
        with streams.open_bytes(path) as stream:
            if streams.peek(stream).startswith(streams.ZIP):
                stream = io.BytesIO(streams.read_all(stream, name))
                if (files := members.of_zip(stream, name)) is not None:
                    yield read_folder(files, name, hints)
                    return
            is_pipe = not (path and path.is_file())
            yield read_file(stream, name, hints, is_pipe=is_pipe)
