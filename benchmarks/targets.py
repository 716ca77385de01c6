"""Speed and memory targets of the classifiers and the evaluator, each beside its reference."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness, inputs
from benchmarks.harness import COMPSENT, Target, compare, peer, run

PROBE = [sys.executable, "-m", "benchmarks.probe"]


def against_peers(corpora: Path) -> Iterator[Target]:
    polarity, movies = corpora / "polarity.jsonl.gz", corpora / "russian/movies.jsonl.gz"
    word = "word TF-IDF", peer("word", polarity, repeats=3).cpu
    for backend, limit in (("fk:order=12", 1 / 3), ("fk", 1)):
        yield Target(
            f"{backend}, polarity", compare(polarity, backend, repeats=3).cpu, *word, limit
        )
    mix = compare(polarity, "mix", repeats=3).cpu
    yield Target("mix, polarity", mix, "NBSVM", peer("nbsvm", polarity).cpu, 1 / 2)
    yield Target("mix, polarity", mix, "fastText", peer("fasttext", polarity).cpu, 1 / 4)
    ppm, ppmd = (compare(polarity, backend).cpu for backend in ("ppm", "ppmd"))
    yield Target("ppm, polarity", ppm, "ppmd", ppmd, 1 / 2)
    romip = compare(movies, "romip", "--scale", 3).cpu
    yield Target("romip, Russian movies", romip, "word TF-IDF", peer("word", movies, 3).cpu, 1)

    halves = inputs.sample(corpora, "polarity", train=None, test=1000)
    ours, char = (
        run(*PROBE, *who, halves).json["batch"] for who in (("scikit", "mix"), ("peer", "char"))
    )
    yield Target("mix predicts 1,000 polarity reviews", ours, "char TF-IDF", char, 1 / 2, "s")


def start_up(corpora: Path) -> Iterator[Target]:
    floor = "import sklearn.svm", run(sys.executable, "-c", "import sklearn.svm", repeats=7).wall
    for command in ("--help", "backends"):
        yield Target(
            f"compsent {command}", run(*COMPSENT, command, repeats=7).wall, *floor, 1 / 3, "s"
        )
    inputs.FOLDER.mkdir(parents=True, exist_ok=True)
    model = inputs.FOLDER / "polarity.model"
    run(*COMPSENT, "train", corpora / "polarity.jsonl.gz", "--output", model)
    predict = run(*COMPSENT, "predict", model, "--text", "a fine film", repeats=7)
    yield Target("compsent predict --text, polarity model", predict.wall, *floor, 1, "s")


def workers(corpora: Path) -> Iterator[Target]:
    polarity = corpora / "polarity.jsonl.gz"
    one, two = (compare(polarity, "ppmd,zlib,fk", "--jobs", jobs) for jobs in (1, 2))
    job = "ppmd,zlib,fk on polarity, two workers"
    yield Target(job, two.wall, "one worker", one.wall, 1 / 1.7, "s")
    yield Target(job, two.wall, "a minute", 60, 1, "s")
    yield Target(f"{job}: twice the largest process", 2 * two.megabytes, "2 GB", 2048, 1, "MB")
    one, two = (compare(Path("demo"), "ppmd,zlib,fk", "--jobs", n, repeats=5) for n in (1, 2))
    yield Target("the demo, two workers", two.wall, "one worker", one.wall, 1, "s")


def scale(corpora: Path) -> Iterator[Target]:
    imdb = corpora / "imdb50k.jsonl.gz"
    tenth = inputs.sample(corpora, "imdb50k", train=2500, test=2500)
    for backend in ("fk", "ppm", "mix", "zstd"):
        small, large = (compare(data, backend) for data in (tenth, imdb))
        yield Target(f"{backend}, imdb50k", large.cpu, "a tenth of it", small.cpu, 13)
        yield Target(
            f"{backend}, imdb50k", large.megabytes, "a tenth of it", small.megabytes, 13, "MB"
        )
        if backend == "fk":
            yield Target("fk, imdb50k", large.cpu, "word TF-IDF", peer("word", imdb).cpu, 2)
            yield Target("fk, imdb50k", large.megabytes, "2 GB", 2048, 1, "MB")
    training = run(*COMPSENT, "train", imdb, "--all-rows", "--output", inputs.FOLDER / "imdb.model")
    yield Target("mix trained on all of imdb50k", training.megabytes, "4 GB", 4096, 1, "MB")


def targets(corpora: Path) -> Iterator[Target]:
    for group in (against_peers, start_up, workers, scale):
        yield from group(corpora)


if __name__ == "__main__":
    harness.main(targets)
