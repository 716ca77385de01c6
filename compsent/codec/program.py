"""A command-line compressor as a backend."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from string import Formatter
from tempfile import TemporaryDirectory
from typing import ClassVar

from compsent.codec.amdl import Codec
from compsent.errors import InputError
from compsent.options import Choice, Option, Real
from compsent.processes import kill_tree

_FILE_TIME = 946_684_800  # archivers store it, and it must not change a size
_ERROR_CHARACTERS = 300


class Program(Codec):
    """A codec that runs a program, in a temporary folder and without a shell.

    Its arguments may hold `{plain}` and `{packed}`, the two files, and options such as `{level}`.
    Data goes through standard input unless its file is named, and comes back through standard
    output unless the program writes the other file.
    """

    program: ClassVar[str | tuple[str, ...]]
    """Its name on the PATH, or several names to try. Users can never set it."""

    compressing: ClassVar[Sequence[str]]
    """The arguments that make it compress."""

    decompressing: ClassVar[Sequence[str] | None] = None
    """The arguments that make it decompress, for `compsent bench`."""

    suffix: ClassVar[str] = ".packed"
    """Of the compressed file, for a program that minds."""

    how_to_get: ClassVar[str] = "install it"
    """What to tell a user who lacks it."""

    timeout = Real(600, "seconds that one run of the program may take", low=0.01, high=10**6)

    # Starting a process costs more than a longer shard does, so a class is one shard.
    reach = auto_shard = auto_least = auto_whole = auto_budget = 2**18

    def __init__(self, **options: object) -> None:
        if lack := self.lacking():
            raise InputError(lack)
        super().__init__(**options)

    @classmethod
    def lacking(cls) -> str | None:
        if cls._path():
            return None
        return f"the program {' or '.join(cls._names())} is not on the PATH; {cls.how_to_get}"

    @classmethod
    def _names(cls) -> tuple[str, ...]:
        program = getattr(cls, "program", None)
        if program is None or isinstance(program, Option):
            raise InputError(f"{cls.__name__}.program must be a fixed name, and not an option")
        return (program,) if isinstance(program, str) else program

    @classmethod
    def _path(cls) -> Path | None:
        found = next(filter(None, map(shutil.which, cls._names())), None)
        return Path(found).absolute() if found else None

    def compress(self, data: bytes) -> bytes:
        return self._run(self.compressing, data, "plain", "packed")

    def decompress(self, data: bytes) -> bytes:
        if self.decompressing is None:
            raise NotImplementedError(f"{type(self).__name__} must define decompressing")
        return self._run(self.decompressing, data, "packed", "plain")

    def _run(self, arguments: Sequence[str], data: bytes, source: str, result: str) -> bytes:
        files = {"plain": "data", "packed": f"data{self.suffix}"}
        fields = {
            field for word in arguments for _, field, _, _ in Formatter().parse(word) if field
        }
        values = {name: files.get(name) or self._argument(name) for name in fields}
        with TemporaryDirectory(prefix="compsent-") as folder:
            given, made = Path(folder, files[source]), Path(folder, files[result])
            if source in fields:
                given.write_bytes(data)
                os.utime(given, (_FILE_TIME, _FILE_TIME))
            words = [word.format_map(values) for word in arguments]
            output = self._execute(words, b"" if source in fields else data, folder)
            if result in fields and not made.exists():
                raise RuntimeError(f"{self._names()[0]} did not write {made.name}")
            return made.read_bytes() if made.exists() else output

    def _argument(self, name: str) -> object:
        """An option's value. Free text could smuggle in a flag that runs something else."""
        option, value = self.declared_options().get(name), self.options.get(name)
        is_listed = isinstance(option, Choice) or value in getattr(option, "words", ())
        if not (is_listed or isinstance(value, int | float)):
            raise InputError(f"{type(self).__name__}: {{{name}}} must be a number or Choice option")
        return value

    def _execute(self, arguments: list[str], data: bytes, folder: str) -> bytes:
        if not (path := self._path()):  # a worker on another machine may lack it
            raise InputError(self.lacking())
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [path, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder
        ) as process:
            try:
                output, errors = process.communicate(data, self.timeout)
            except subprocess.TimeoutExpired:
                raise RuntimeError(
                    f"{path.name} took over {self.timeout:g} s; raise the option timeout"
                ) from None
            finally:
                if process.poll() is None:
                    kill_tree(process.pid)
        if process.returncode:
            said = " ".join((errors or output).decode(errors="replace").split())
            raise RuntimeError(
                f"{path.name} ended with status {process.returncode}: {said[-_ERROR_CHARACTERS:]}"
            )
        return output
