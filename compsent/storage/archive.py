"""A model's container: an uncompressed zip of a JSON header, plain arrays and plain files."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

from compsent.arrays import State
from compsent.files import PathLike, replacing

_HEADER, _FILES = "compsent.json", "files/"


@dataclass
class Archive:
    """Nothing in it can run code, or unpack into more than the file holds."""

    header: dict[str, Any]
    arrays: dict[str, State] = field(default_factory=dict)  # by folder
    files: dict[str, bytes] = field(default_factory=dict)

    def write(self, path: PathLike) -> None:
        """Write it atomically."""
        with replacing(path) as file:
            self._zip(file)

    def size(self) -> int:
        """Of the file that `write` would make, in bytes."""
        self._zip(file := io.BytesIO())
        return file.tell()

    def _zip(self, file: IO[bytes]) -> None:
        header = json.dumps(self.header, indent=1, allow_nan=False)
        with zipfile.ZipFile(file, "w") as zipped:
            zipped.writestr(zipfile.ZipInfo(_HEADER), header)
            for folder, arrays in self.arrays.items():
                for name, array in arrays.items():
                    with zipped.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
                        np.save(member, array, allow_pickle=False)
            for name, data in self.files.items():
                zipped.writestr(zipfile.ZipInfo(_FILES + name), data)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Raises whatever the readers of zip, JSON and NumPy raise for a damaged file."""
        with zipfile.ZipFile(path) as zipped:
            members = zipped.infolist()
            if any(member.compress_type != zipfile.ZIP_STORED for member in members):
                raise ValueError("it has compressed members")
            if sum(member.file_size for member in members) > Path(path).stat().st_size:
                raise ValueError("its members overlap")
            archive = cls(json.loads(zipped.read(_HEADER)))
            for name in zipped.namelist():
                folder, _, rest = name.partition("/")
                if name.startswith(_FILES):
                    archive.files[rest] = zipped.read(name)
                elif rest:
                    arrays = archive.arrays.setdefault(folder, {})
                    arrays[rest.removesuffix(".npy")] = _read_array(zipped, name)
        return archive


def _read_array(zipped: zipfile.ZipFile, name: str) -> Any:
    with zipped.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        member.read()  # reaching the end is what checks the checksum
    if array.size > zipped.getinfo(name).file_size:  # as an array of empty strings can be
        raise ValueError(f"{name} is larger than its file")
    return array
