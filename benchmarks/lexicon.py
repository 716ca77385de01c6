"""The opinion-word extractor, trained on movie reviews and applied to book reviews."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Target, main
from compsent.corpus import Cleaning, Corpus, read_corpus
from compsent.lexicon.extractor import Extractor
from compsent.lexicon.features import Features, word_features
from compsent.lexicon.lists import label_words
from compsent.lexicon.reviews import Reviews
from compsent.report.table import Column, Table

CUTS = (100, 1000)
EXTRACTOR = "extractor trained on movies"
BASELINES = {
    "frequency": "frequency in reviews",
    "weirdness over news": "weirdness of reviews over news",
    "weirdness over descriptions": "weirdness of reviews over descriptions",
    "weirdness of the small corpus over news": "weirdness of small corpus over news",
}


def precision_table(corpora: Path) -> Table:
    """Precision among the book reviews' labelled words, none of which the extractor has seen."""
    folder = corpora / "russian"
    listed = read_corpus(folder / "words_kartaslovsent.jsonl.gz")
    labels = label_words(zip(listed.texts, listed.labels, strict=True), "ru").is_opinion
    taught = {word: label for word, label in labels.items() if zlib.crc32(word.encode()) % 2}
    news = _texts(read_corpus(folder / "news.jsonl.gz", labelled=False))

    extractor = Extractor.train(_domain(folder, "movies", news)[1], taught)
    reviews, books = _domain(folder, "books", news)
    rankings = {EXTRACTOR: extractor.opinions(books), "ratings alone": reviews.opinions()}
    rankings |= {name: books.values[feature] for name, feature in BASELINES.items()}

    tested = [i for i, word in enumerate(books.words) if word in labels and word not in taught]
    truth = np.array([labels[books.words[i]] for i in tested])
    rows = []
    for name, scores in rankings.items():
        ranked = truth[np.argsort(-scores[tested], kind="stable")]
        rows.append({"ranking": name} | {f"at_{n}": float(ranked[:n].mean()) for n in CUTS})
    columns = [Column(f"at_{n}", f"precision at {n:,}", "{:.3f}") for n in CUTS]
    method = (
        "The labels are KartaSlovSent's (D. Kulagin, crowd-labelled); positive and negative words "
        "count as opinion words. A hash splits its lemmas in two: one half trains the extractor, "
        f"and the {len(tested):,} of the other half that are frequent in the book reviews are "
        f"ranked. Of these, {truth.mean():.1%} are opinion words."
    )
    title = "Opinion words in book reviews"
    return Table([Column("ranking", "ranking"), *columns], rows, title, [method])


def _domain(folder: Path, name: str, news: list[str]) -> tuple[Reviews, Features]:
    corpus = read_corpus(folder / f"{name}.jsonl.gz")
    descriptions = read_corpus(folder / f"descriptions_{name}.jsonl.gz", labelled=False)
    reviews = Reviews(_texts(corpus), corpus.ratings or corpus.labels)
    return reviews, word_features(reviews, _texts(descriptions), news)


def _texts(corpus: Corpus) -> list[str]:
    return list(map(Cleaning("keep"), corpus.texts))


def targets(corpora: Path) -> Iterator[Target]:
    """The extractor puts fewer neutral words at the top than any single statistic does."""
    rows = {row["ranking"]: row for row in precision_table(corpora).rows}
    for n in CUTS:
        ours = 1 - rows[EXTRACTOR][f"at_{n}"]
        for name in BASELINES:
            theirs = 1 - rows[name][f"at_{n}"]
            yield Target(f"neutral words in the top {n:,}", ours, name, theirs, 0.99, "of 1")


if __name__ == "__main__":
    main(targets)
