"""What the extractor knows of each word. Saved extractors name these features, so the meaning of
a name must never change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from compsent.arrays import Floats, Mask
from compsent.backends.counts.keys import Keys, find
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.languages import part_of_speech
from compsent.backends.linear.lemmas import Lemmas
from compsent.backends.linear.opinions import deviations
from compsent.backends.linear.terms import pair_keys, word_keys
from compsent.backends.linear.tokens import Tokens, tokenise
from compsent.lexicon.reviews import Reviews

SHORT_SENTENCE = 7  # words, at the most

_STOPS = frozenset(".!?…。！？")
_EXCLAMATIONS = frozenset("!！")
_PARTS_OF_SPEECH = {
    "adjective": ("ADJF", "ADJS", "COMP"),
    "adverb": ("ADVB", "PRED"),
    "noun": ("NOUN",),
    "verb": ("INFN", "VERB", "PRTF", "PRTS", "GRND"),
}


@dataclass(frozen=True)
class Features:
    """Candidate words, and by name each feature's value for all of them."""

    words: list[str]
    values: dict[str, Floats]


def word_features(
    reviews: Reviews, descriptions: Sequence[str] = (), news: Sequence[str] = ()
) -> Features:
    """The features of the reviews' frequent lemmas. A collection not given adds none."""
    lemmas = replace(reviews.analyser, reversers=frozenset(), intensifiers=frozenset())
    candidates = reviews.candidates
    collections = {"reviews": reviews.tokens, "small corpus": small_corpus(reviews.tokens)}
    collections |= {"descriptions": tokenise(descriptions)} if descriptions else {}
    collections |= {"news": tokenise(news)} if news else {}

    values: dict[str, Floats] = {}
    bags = {name: lemmas.bag_of(tokens).within(candidates) for name, tokens in collections.items()}
    for name, bag in bags.items():
        values[f"frequency in {name}"] = bag.index.frequencies()
        values[f"document frequency in {name}"] = bag.index.document_frequencies()
        capitals = _capitalised(collections[name], lemmas, candidates)
        values[f"capitalised share in {name}"] = capitals / (bag.index.frequencies() + 1)
    for (name, bag), (other_name, other) in combinations(bags.items(), 2):
        values[f"weirdness of {name} over {other_name}"] = _rates(bag) / _rates(other)
        values[f"TFIDF of {name} by {other_name}"] = bag.index.frequencies() * other.idf()
    values |= _rating_features(reviews)
    values |= _influencer_features(reviews, bags["reviews"].index.frequencies())
    if reviews.language == "ru":
        tags = [part_of_speech(word) for word in reviews.words]
        for name, own_tags in _PARTS_OF_SPEECH.items():
            values[f"Russian {name}"] = np.isin(tags, own_tags).astype(float)
    return Features(reviews.words, values)


def small_corpus(tokens: Tokens) -> Tokens:
    """The short and the exclamatory sentences, each as a document."""
    sentences = _sentence_starts(tokens).cumsum() - 1
    words = np.bincount(sentences, tokens.where(lambda form: form[0].isalnum()))
    exclamations = np.bincount(sentences, tokens.where(_EXCLAMATIONS.__contains__))
    chosen = (words > 0) & ((words <= SHORT_SENTENCE) | (exclamations > 0))
    kept = chosen[sentences]
    owners = (chosen.cumsum() - 1)[sentences[kept]]
    return Tokens(tokens.forms, tokens.ids[kept], owners, int(chosen.sum()))


def _sentence_starts(tokens: Tokens) -> Mask:
    stops = tokens.where(_STOPS.__contains__)
    starts: Mask = np.diff(tokens.owners, prepend=-1) > 0
    starts[1:] |= stops[:-1] & ~stops[1:]
    return starts


def _capitalised(tokens: Tokens, lemmas: Lemmas, candidates: Keys) -> Floats:
    """How often each word has a capital inside a sentence, as names do."""
    kept = tokens.where(lambda form: form[0].isupper()) & ~_sentence_starts(tokens)
    capitals = Tokens(tokens.forms, tokens.ids[kept], tokens.owners[kept], tokens.documents)
    return lemmas.bag_of(capitals).within(candidates).index.frequencies()


def _rates(bag: Bag) -> Floats:
    rates: Floats = (bag.index.frequencies() + 0.5) / (bag.lengths.sum() + 1)
    return rates


def _rating_features(reviews: Reviews) -> dict[str, Floats]:
    bag, axes, frequencies = reviews.bag, reviews.axes, reviews.bag.index.document_frequencies() + 1
    means = np.array([bag.sum_by_term(axis) for axis in axes]) / frequencies
    # One more review of average spread, as a word in a single review has no variance.
    squares = (bag.sum_by_term((axes**2).sum(axis=0)) + 1) / frequencies
    overall = _rates(bag)
    classes = (np.flatnonzero(reviews.targets == target) for target in np.unique(reviews.targets))
    likelihoods = [_log_likelihood(bag.take(rows), overall) for rows in classes]
    return {
        "rating deviation": deviations(bag, axes),
        "rating variance": squares - (means**2).sum(axis=0),
        "highest class likelihood": np.max(likelihoods, axis=0),
        "lowest class likelihood": np.min(likelihoods, axis=0),
    }


def _log_likelihood(members: Bag, overall: Floats) -> Floats:
    """log P(word | class) / P(word), smoothed towards 0."""
    return np.log((members.index.frequencies() + 1) / (overall * int(members.lengths.sum()) + 1))


def _influencer_features(reviews: Reviews, frequencies: Floats) -> dict[str, Floats]:
    index, values = reviews.terms.index, {}
    for name, sign in (("intensified share", "+"), ("reversed share", "-")):
        terms = find(index.keys, pair_keys(word_keys([sign]), reviews.candidates))
        values[name] = np.where(terms >= 0, index.frequencies()[terms], 0) / (frequencies + 1)
    return values
