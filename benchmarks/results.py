"""Write the tables of docs/results.md: every accuracy figure, and both papers' experiments.

Each table is written as soon as it is done. Studies resume from build/benchmarks/journal, and other
commands from the file that BENCHMARK_JOURNAL names, if it is set.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import accuracy, harness, lexicon, long_runs, papers, study_files
from compsent.report.table import Table

PAGE, CURVES = Path("docs/results.md"), Path("docs/learning_curves.svg")


def few_shots(corpora: Path) -> str:
    """The study's own tables. It draws the learning curves too."""
    options = "--format", "markdown", "--plot", CURVES
    return study_files.run_study("few_shots", corpora, *options).output


TABLES: dict[str, Callable[[Path], Table | str]] = {
    "peers": accuracy.against_peers,
    "calibration": accuracy.calibration,
    "counting": partial(study_files.by_backend, "counting"),
    "codecs": partial(study_files.by_backend, "codecs"),
    "few_shots": few_shots,
    "large": long_runs.accuracy_table,
    "polarity": papers.polarity_accuracy,
    "strength": papers.strength,
    "domains": papers.cross_domain,
    **{f"ratings{scale}": partial(papers.ratings, scale=scale) for scale in (3, 2, 5)},
    "russian": papers.russian_peers,
    "lexicon": lexicon.precision_table,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("tables", nargs="*", help=f"all by default: {', '.join(TABLES)}")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.tables) - set(TABLES)):
        parser.error(f"there is no table {unknown[0]}")
    for name in arguments.tables or TABLES:
        table = TABLES[name](arguments.corpora)
        harness.write_page(PAGE, {name: table if isinstance(table, str) else table.markdown()})
        print(f"Wrote {name}.", flush=True)
