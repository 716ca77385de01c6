"""Write docs/results.md: every accuracy figure, and the experiments of both papers."""

from pathlib import Path

from benchmarks import accuracy, harness, lexicon, papers

_COUNTING = ["c", "ck", "fk", "fk:count=documents", "ppm", "svm", "nbsvm"]
_CODECS = ["ppmd", "zlib", "bz2", "lzma", "zstd", "brotli"]

if __name__ == "__main__":
    corpora = harness.corpora_argument()
    tables = {
        "peers": accuracy.against_peers(corpora),
        "calibration": accuracy.calibration(corpora),
        "counting": accuracy.of_backends(corpora, _COUNTING, accuracy.CORPORA),
        "codecs": accuracy.of_backends(
            corpora, _CODECS, ["polarity", "amazon", "twitter", "trec", "r8", "imdb50k"]
        ),
        "polarity": papers.polarity_accuracy(corpora),
        "strength": papers.strength(corpora),
        "domains": papers.cross_domain(corpora),
        **{f"ratings{scale}": papers.ratings(corpora, scale) for scale in (3, 2, 5)},
        "russian": papers.russian_peers(corpora),
        "lexicon": lexicon.precision_table(corpora),
    }
    harness.write_page(Path("docs/results.md"), {k: t.markdown() for k, t in tables.items()})
