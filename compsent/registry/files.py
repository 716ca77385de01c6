"""Backends that are named by their file, as in `my_codec.py:MyCodec`.

Only what a user types may lead here: a model file that named one would run that file's code.
"""

import re
import sys
import zlib
from contextlib import redirect_stdout
from functools import cache
from importlib import util
from pathlib import Path
from types import ModuleType

from compsent.errors import InputError, describe, suggest
from compsent.registry.discovery import Backend


def is_file_form(name: str) -> bool:
    """Whether this is the name of a Python file, with or without a class."""
    return re.search(r"\.py(:\w*)?$", name) is not None


def find_in_file(name: str) -> Backend:
    """The class that `FILE.py:Class` names."""
    file, _, class_name = name.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(f"{name}: name the class too, as in {name}:MyCodec")
    if not (path := Path(file).expanduser()).is_file():
        raise InputError(f"{file}: there is no such file; check the name")
    try:
        module = _run(path.resolve(), path.read_bytes())
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{file} failed ({describe(error)}); `python {file}` shows where"
        ) from None
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if class_name not in classes:
        raise InputError(f"{file} has no class {class_name!r}; {suggest(class_name, classes)}")
    return Backend(name, file, classes[class_name])


@cache
def _run(path: Path, source: bytes) -> ModuleType:
    """As a script would run, so that it can import its neighbours."""
    import cloudpickle

    # Under its own stem, a file called zlib.py would hide the library that it imports.
    spec = util.spec_from_file_location(f"_backend_{zlib.crc32(bytes(path)):x}", path)
    assert spec
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    with redirect_stdout(sys.stderr):
        exec(compile(source, path, "exec"), vars(module))
    cloudpickle.register_pickle_by_value(module)  # a worker cannot import it
    return module
