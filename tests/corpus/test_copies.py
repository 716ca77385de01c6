import random
from itertools import combinations

import numpy as np
import pytest

from compsent.corpus.copies import Copies
from compsent.corpus.near_copies import are_near

TEXT = "The kettle boils quickly, but its lid came off after only two weeks of use."
OTHERS = [f"filler{n}" for n in range(40)]


def groups(texts, given=None, **options):
    found = Copies([*texts, *OTHERS], **options)
    given = given and [*given, *[""] * len(OTHERS)]
    return found.groups(np.arange(len(found.texts)), given)[: len(texts)].tolist()


@pytest.mark.parametrize(
    "copy",
    [
        TEXT.upper(),
        TEXT.replace(" ", "  ").replace(",", " —") + "!!",
        f"RT @someone: {TEXT}",
        f"> {TEXT}\n\nMine did the same thing.",
        TEXT.replace("two", "three"),
        TEXT.removesuffix(" of use."),
    ],
)
def test_copies_and_near_copies_share_a_group(copy):
    assert groups([TEXT, "Another text", copy]) == [0, 1, 0]


def test_near_copies_in_chinese():
    text = "房间很干净，服务也很好，下次还会再来这家酒店。"
    assert groups([text, f"{text}推荐", "房间很小，服务也很差。"]) == [0, 0, 1]


@pytest.mark.parametrize(
    "texts",
    [
        ["card not working", "card now working", "card now missing", "my card not working"],
        ["what is the capital city of France", "what is the capital city of Spain"],
        [":)", ":(", "👍", "great 👍", "great 👎", ""],
    ],
)
def test_different_short_texts_stay_apart(texts):
    assert groups(texts) == list(range(len(texts)))


def test_only_exact_copies_on_request():
    assert groups([TEXT, TEXT.upper(), f"{TEXT} Sad."], near=False) == [0, 0, 1]


def test_given_groups_join_through_their_copies_and_an_empty_name_is_no_group():
    texts = ["one", "two", "Two!", "three", "four", "five"]
    assert groups(texts, ["ann", "ann", "bob", "bob", "", ""]) == [0, 0, 0, 0, 1, 2]


def test_neither_a_template_nor_a_stock_phrase_swallows_the_corpus():
    template = [f"{TEXT} Order {number}." for number in range(160)]
    assert np.bincount(groups(template)).max() <= 20
    thanks = [text for author in range(80) for text in ("thanks", f"post {author}")]
    assert np.bincount(groups(thanks, [str(n // 2) for n in range(160)])).max() <= 20


def test_signatures_find_what_comparing_every_pair_finds_in_any_order(demo):
    rng, texts = random.Random(0), demo.texts[:120]
    for text in texts[:80]:
        words = text.split()
        words.insert(rng.randrange(len(words)), "indeed")
        texts.append(" ".join(words[rng.randrange(3) :]))
    pairs = {(a, b) for a, b in combinations(range(200), 2) if are_near(texts[a], texts[b])}
    assert len(pairs) > 70
    for found in (groups(texts), groups(texts[::-1])[::-1]):
        assert {(a, b) for a, b in combinations(range(200), 2) if found[a] == found[b]} == pairs
