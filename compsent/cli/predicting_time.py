"""The time left while `predict` goes through a file."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from compsent.cli.waiting import Background, waiting
from compsent.corpus.streaming import RowStream
from compsent.estimator import CrossEntropyEstimator
from compsent.serving.labelling import Labelling

_SECONDS_UNTIMED = 2


@contextmanager
def timed_labelling(
    labelling: Labelling,
    estimator: CrossEntropyEstimator,
    file: str | None,
    reopen: Callable[[], AbstractContextManager[RowStream]],
    *,
    prints: bool,
) -> Iterator[None]:
    """Of a pipe, only the batch in hand is known."""
    path = Path(file).resolve() if file and file != "-" else None
    is_stored = path is not None and (path.is_file() or path.is_dir())

    def count() -> float:
        with reopen() as stream:
            return sum(len(row.text) for row in stream.rows)

    def characters() -> float:
        if estimator.slow_to_estimate or estimator.pretrained:  # so reading twice costs little
            return counted.result()
        return labelling.characters_read / _share_read(path) if path else 0

    def seconds_left() -> float:
        done, step = float(labelling.characters_done), wait.step
        if step and step.done < step.total:
            done += (labelling.characters_read - done) * step.done / step.total
        if is_stored and done and wait.elapsed > _SECONDS_UNTIMED and (total := characters()):
            return wait.elapsed * (total / done - 1)
        return step.seconds_left if step else 0

    counted = Background(count)
    with (
        waiting("Quicker: a model of mix or fk.", prints=prints) as wait,
        wait.following(seconds_left),
    ):
        yield


def _share_read(path: Path) -> float:
    """All of it, unless the file is open and the system tells its position, as Linux does."""
    import psutil

    files = (file for file in psutil.Process().open_files() if Path(file.path) == path)
    position = max((getattr(file, "position", 0) for file in files), default=0)
    return position / path.stat().st_size if position else 1
