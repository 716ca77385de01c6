"""What a model keeps of a backend that has no state: all that it takes to fit it again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples


@dataclass(frozen=True)
class Source:
    """The cleaned training texts, their examples, and the files that options name."""

    texts: list[str]
    examples: Examples
    files: dict[str, bytes]  # by the option's name, a slash, and the path from the file's folder

    @classmethod
    def of(cls, estimator: CrossEntropyEstimator, texts: list[str], examples: Examples) -> Self:
        files = {}
        for option, value in estimator.files.items():
            path = Path(value).absolute()
            for file in filter(Path.is_file, [path, *path.rglob("*")]):
                files[f"{option}/{file.relative_to(path.parent).as_posix()}"] = file.read_bytes()
        return cls(texts, examples, files)

    @contextmanager
    def restoring_files(self, estimator: CrossEntropyEstimator) -> Iterator[None]:
        """While the block runs, the estimator's options name copies of the kept files."""
        named = estimator.files
        if not named:
            yield
            return
        with TemporaryDirectory() as folder:
            for name, data in self.files.items():
                _write(Path(folder).resolve(), name, data)
            kept = {option: next(Path(folder, option).glob("*"), None) for option in named}
            if lacking := [option for option, path in kept.items() if path is None]:
                raise ValueError(f"it lacks the file of its option {lacking[0]}")
            estimator.set_options(**kept)
            try:
                yield
            finally:
                estimator.set_options(**named)


def _write(folder: Path, name: str, data: bytes) -> None:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        raise ValueError("one of its files lies outside it")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
