"""From users' corpora, study files and options to a study that is ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from compsent.errors import InputError
from compsent.evaluation.entries import entries
from compsent.evaluation.metrics import Scheme
from compsent.evaluation.study.datasets import Dataset, check_datasets
from compsent.evaluation.study.grid import StudyGrid
from compsent.evaluation.study.sampling import Sampling
from compsent.evaluation.study.study_file import READING, is_study_file, read_study
from compsent.files import PathLike
from compsent.training.method import Method

DEFAULT_BACKENDS = "ppmd,zlib,fk"


def design_study(
    given: Sequence[Dataset], options: Mapping[str, Any], folder: PathLike | None = None
) -> StudyGrid:
    """Options that are not None outweigh a study file's. `folder` holds that file's corpora."""
    said = {key: value for key, value in options.items() if value is not None}
    if sum(is_study_file(dataset.source) for dataset in given) > 1:
        raise InputError("give one study file at a time; one --journal can serve them all")
    reading = {key: said.pop(key) for key in READING if key in said}
    datasets: list[Dataset] = []
    for dataset in given:
        if is_study_file(dataset.source):
            own, written = read_study(dataset.source, folder)
            datasets, said = datasets + own, written | said
        else:
            datasets.append(dataset)
    datasets = [replace(own, reading={**own.reading, **reading}) for own in datasets]

    backends, tune = said.pop("backends", DEFAULT_BACKENDS), said.pop("tune", False)
    if (scheme := said.pop("scheme", "or")) not in tuple(Scheme):
        raise InputError(f"scheme must be 'or' or 'and', not {scheme!r}")
    sampling = Sampling.named(
        **{own.name: said.pop(own.name) for own in fields(Sampling) if own.name in said}
    )
    method = Method.named(**said)
    rows = {entry.name: entry for entry in entries(backends, paper=method.paper, tune=tune)}
    return StudyGrid(
        check_datasets(datasets), list(rows.values()), sampling, method, Scheme(scheme)
    )
