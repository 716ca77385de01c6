"""`compsent.opinion_words`: from rated reviews to a ranked lexicon."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compsent.backends.linear.romip import Romip
from compsent.corpus import Cleaning, Corpus, read_corpus
from compsent.errors import InputError
from compsent.files import PathLike
from compsent.lexicon.extractor import Extractor
from compsent.lexicon.features import word_features
from compsent.lexicon.lists import label_words, read_word_list
from compsent.lexicon.reviews import Reviews
from compsent.report.records import write_records


@dataclass(frozen=True)
class Lexicon:
    """Words from the highest opinion weight down."""

    words: list[dict[str, Any]]  # word, opinion, reviews and, for numeric ratings, mean_rating
    language: str
    extractor: Extractor | None  # None if the ratings alone ranked them
    notes: list[str]

    def save(self, path: PathLike) -> None:
        """Write a file for `romip:lexicon=FILE`, in the form that its suffix names."""
        write_records(path, self.words)


def opinion_words(
    reviews: Corpus | Any,
    *,
    words: Any = None,
    word_columns: tuple[str, str] | None = None,
    neutral: Collection[str] = (),
    extractor: Extractor | PathLike | None = None,
    descriptions: Corpus | Any = None,
    news: Corpus | Any = None,
    language: str = "auto",
    min_count: int = 4,
    top: int | None = None,
) -> Lexicon:
    """Rank the words of rated reviews. The keywords are the options of `compsent lexicon`.

    The reviews, `words`, `descriptions` and `news` are anything that `read_corpus` takes.
    """
    if words is not None and extractor:
        raise InputError("--words trains an extractor and --extractor applies one; give only one")
    if extractor and not isinstance(extractor, Extractor):
        extractor = Extractor.from_json(Path(extractor).read_bytes(), str(extractor))
    model = extractor if isinstance(extractor, Extractor) else None
    language = Romip(language=language).language  # checks the code
    corpus = reviews if isinstance(reviews, Corpus) else read_corpus(reviews)
    corpus.check_single_label()
    rated = Reviews(_cleaned(corpus), corpus.ratings or corpus.labels, language, min_count)

    notes: list[str] = []
    if words is None and model is None:
        if descriptions is not None or news is not None:
            notes.append(
                "Only an extractor uses --descriptions and --news; give --words or --extractor."
            )
        return Lexicon(rated.ranked(rated.opinions())[:top], rated.language, None, notes)
    labels = {} if model else _labels(rated, read_word_list(words, word_columns), neutral, notes)
    features = word_features(rated, _collection(descriptions, notes), _collection(news, notes))
    model = model or Extractor.train(features, labels)
    return Lexicon(rated.ranked(model.opinions(features))[:top], rated.language, model, notes)


def _cleaned(corpus: Corpus) -> list[str]:
    return list(map(Cleaning("keep"), corpus.texts))


def _collection(source: Corpus | Any, notes: list[str]) -> list[str]:
    if source is None:
        return []
    if not isinstance(source, Corpus):
        source = read_corpus(source, label_column=False, labelled=False)
    notes += source.notes
    return _cleaned(source)


def _labels(
    reviews: Reviews, word_list: Corpus, neutral: Collection[str], notes: list[str]
) -> dict[str, bool]:
    """Whether each of the reviews' frequent words is an opinion word, where the list tells."""
    entries = zip(word_list.texts, word_list.labels or ["opinion"] * len(word_list), strict=True)
    listed = label_words(entries, reviews.language, neutral)
    labels = listed.among(reviews.words)
    opinions = sum(labels.values())
    others = f"labelled {', '.join(listed.neutral)}" if listed.neutral else "that the list lacks"
    notes += word_list.notes
    notes.append(
        f"Learning from {opinions:,} opinion words and {len(labels) - opinions:,} {others}."
    )
    if listed.phrases:
        notes.append(f"Entries left out because they are not one word: {listed.phrases:,}.")
    return labels
