"""One run of a model over a stream of rows."""

import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING

from compsent.corpus.cells import quoted
from compsent.corpus.streaming import RowStream
from compsent.errors import InputError
from compsent.evaluation.workers.process import count_jobs
from compsent.files import PathLike
from compsent.report import prediction_table, records
from compsent.report.records import Note
from compsent.report.writing.blocks import Block
from compsent.runtime import Runtime
from compsent.serving.batches import RowBatch, batches
from compsent.serving.parallel import answered
from compsent.training.classifier import Classifier

if TYPE_CHECKING:
    from compsent.report.writing.parquet import Original

# Characters in a batch: few enough to share out evenly, and enough to repay a codec's priming.
_BATCH, _SLOW_BATCH = 1_000_000, 200_000
_FIRST_SLOW_BATCHES = (10_000, 40_000)  # which soon show the pace


class Labelling:
    """The kept columns and then the model's, a row for each row. It can be gone through once.

    `keep` is `["all"]`, or columns by name or number. Without it or `top`, every class's
    probability is given. `has_paused` tells whether the sender may be waiting for an answer.
    """

    def __init__(
        self,
        classifier: Classifier,
        stream: RowStream,
        keep: Sequence[str] = (),
        top: int | None = None,
        jobs: int | None = None,
        note: Note = warnings.warn,
        has_paused: Callable[[], bool] = lambda: False,
    ) -> None:
        if top is not None and top < 1:
            raise InputError(f"--top must be 1 or more, not {top}")
        self._classifier, self._stream, self._jobs = classifier, stream, count_jobs(jobs)
        self._top, self._note, self._has_paused = top or (0 if keep else None), note, has_paused
        is_slow = classifier.estimator.slow_to_estimate
        sizes = chain(_FIRST_SLOW_BATCHES, repeat(_SLOW_BATCH)) if is_slow else repeat(_BATCH)
        self._later = batches(stream, keep, sizes, has_paused)
        self.characters_read = self.characters_done = 0
        self._first = next(self._later)
        self.is_regular = list(keep) != ["all"] or stream.header is not None

    def blocks(self, *, nested: bool) -> Generator[Block, None, None]:
        """If `nested`, a row's probabilities are one object."""
        workers = 1 if self._classifier.estimator.threaded else self._jobs
        function = partial(_columns, self._classifier, self._top, nested, self._jobs)
        questions = map(self._question, chain([self._first], self._later))
        prefix = None
        with closing(answered(function, questions, workers, self._has_paused)) as answers:
            for (texts, kept, files), added in answers:
                self.characters_done += sum(map(len, texts))
                prefix = self._prefix(added) if prefix is None else prefix
                added = {prefix + name: cells for name, cells in added.items()}
                if files and "file" not in kept:
                    added["file"] = files
                # In JSON, a key may first come long after the model's columns were named.
                yield {f"input_{n}" if n in added else n: c for n, c in kept.items()} | added

    def write(self, path: PathLike) -> None:
        """In the format that the suffix names."""
        format = records.format_of(path)
        original = self._original() if format == "parquet" else None
        with closing(self.blocks(nested=records.is_json(format))) as blocks:
            records.write_blocks(
                path, blocks, regular=self.is_regular, original=original, note=self._note
            )

    def _question(self, batch: RowBatch) -> tuple[RowBatch, list[str]]:
        self.characters_read += sum(map(len, batch.texts))
        return batch, batch.texts

    def _prefix(self, added: Block) -> str:
        """The user's columns keep their names, so the model's give way."""
        prefix, kept = "", self._first.kept
        taken = [name for name in added if name in kept]
        while any(prefix + name in kept for name in added):
            prefix += "predicted_"
        if taken:
            self._note(f"The table has {quoted(taken[0])}, so the model's is {prefix}{taken[0]}.")
        return prefix

    def _original(self) -> "Original | None":
        from compsent.report.writing.parquet import Original

        if self._stream.form == "Parquet" and self._first.texts:
            return Original.of(Path(self._stream.source), self._first.kept)
        return None


def _columns(
    classifier: Classifier, top: int | None, nested: bool, jobs: int, texts: list[str]
) -> Block:
    runtime = Runtime.current()  # a worker's has one thread
    with replace(runtime, threads=runtime.threads or jobs).applied():
        return prediction_table.columns(classifier, classifier.classify(texts), top, nested=nested)
