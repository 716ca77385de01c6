import json
import random
from collections import Counter

import pytest
from sklearn.dummy import DummyClassifier

import compsent
from compsent.auditing.cross_validation import most_doubted
from compsent.auditing.next_texts import _varied
from tests.toys import Raises

TOPICS = {
    "fruit": ["apple", "pear", "plum", "mango", "cherry"],
    "metal": ["iron", "zinc", "gold", "copper", "nickel"],
    "tree": ["oak", "elm", "birch", "willow", "spruce"],
}


def made_up(*topics, draw):
    words = [word for topic in topics for word in draw.sample(TOPICS[topic], 3)]
    return " ".join([*words, *(f"{draw.randrange(10**6)}" for _ in range(3))])


@pytest.fixture(scope="module")
def noisy():
    """Documents 4 and 50 have wrong labels, and 60 has one that no other has."""
    draw, truth = random.Random(0), list(TOPICS) * 25
    labels = truth.copy()
    labels[4], labels[50], labels[60] = "tree", "fruit", "frut"
    split = ["train"] * 50 + ["test"] * 25
    return compsent.Corpus([made_up(topic, draw=draw) for topic in truth], labels, split=split)


def test_wrong_labels_come_first_with_their_evidence(noisy):
    *wrong, alone = compsent.audit(noisy, folds=4, jobs=1)
    assert {(s["document"], s["label"], s["suggested"]) for s in wrong} == {
        (4, "tree", "metal"),
        (50, "fruit", "tree"),
    }
    assert wrong[0]["probability"] <= wrong[1]["probability"] < 0.1
    for suspect in wrong:
        assert suspect["text"] == noisy.texts[suspect["document"]]
        assert set(suspect["evidence"][0].split()) <= set(TOPICS[suspect["suggested"]])
    assert (alone["document"], alone["suggested"]) == (60, "fruit")


def test_what_every_backend_gets_wrong_comes_first(noisy):
    always_metal = DummyClassifier(strategy="constant", constant="metal")
    found = compsent.audit(noisy, ["ppm", always_metal], folds=3, jobs=1)
    assert {s["document"] for s in found[:2]} == {4, 50}
    assert [s["backends_against"] for s in found[:3]] == [2, 2, 1]
    assert len(found) == 51
    assert all(s["suggested"] != s["label"] for s in found)


def test_a_second_round_spares_most_of_a_class_that_never_wins(noisy):
    always_metal = DummyClassifier(strategy="constant", constant="metal")
    doubted = most_doubted(compsent.compare(noisy, [always_metal], folds=2, jobs=1))
    assert Counter(noisy.labels[row] for row in doubted) == {"fruit": 5, "tree": 5}


def test_a_missing_and_a_spurious_label_among_several():
    draw = random.Random(1)
    truth = [sorted(draw.sample(list(TOPICS), 1 + n % 2)) for n in range(90)]
    labels = [*truth[:1], truth[1][:1], sorted(TOPICS), *truth[3:]]
    corpus = compsent.Corpus([made_up(*own, draw=draw) for own in truth], labels)
    found = {s["document"]: s for s in compsent.audit(corpus, top=2, folds=3, jobs=1)}
    assert {n: (s["labels"], s["suggested"]) for n, s in found.items()} == {
        n: (labels[n], truth[n]) for n in (1, 2)
    }
    assert found[1]["evidence"][0].split()[0] in TOPICS[truth[1][1]]


def test_the_command_names_the_line(cli, noisy, tmp_path):
    rows = "".join(
        f"{text},{label}\n" for text, label in zip(noisy.texts, noisy.labels, strict=True)
    )
    (tmp_path / "a.csv").write_text(f"text,label\nno label,\n{rows}")
    done = cli("audit", "a.csv", "--backend", "ppm", "--folds", 3, "-j", 1, "--format", "json")
    found = {s["document"]: s["place"] for s in map(json.loads, done.stdout.splitlines())}
    assert found == {4: "line 7", 50: "line 53", 60: "line 63"}
    assert "Listed last: 1 document" in done.stderr


def test_a_failed_backend_is_never_taken_for_a_clean_corpus(cli, toys, noisy):
    done = cli("audit", "demo", "-b", "raises", "--format", "json", "-j", 1, env=toys, status=1)
    assert (done.stdout, "no luck" in done.stderr) == ("", True)
    with pytest.raises(RuntimeError, match="no luck"):
        compsent.audit(noisy, [Raises()], jobs=1)


def test_texts_to_label_are_new_uncertain_and_varied(noisy):
    draw = random.Random(2)
    easy = [made_up(topic, draw=draw) for topic in list(TOPICS) * 20]
    torn = [f"{words} {n}" for n in range(10) for words in ("apple iron", "willow plum")]
    pool = [noisy.texts[0], *easy, *torn, torn[0].upper()]
    found = compsent.audit(noisy, unlabelled=pool, top=2)
    assert sorted(s["text"].split()[0] for s in found) == ["apple", "willow"]
    assert all(pool[s["document"]] == s["text"] for s in found)
    everything = compsent.audit(noisy, unlabelled=pool, top=999)
    assert sorted(s["document"] for s in everything) == list(range(1, 81))
    assert [s["margin"] for s in everything] == sorted(s["margin"] for s in everything)
    with pytest.raises(compsent.InputError, match="already"):
        compsent.audit(noisy, unlabelled=noisy.texts[:3])


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_alike_candidates_still_fill_the_list():
    assert len(set(_varied(["a" * 3000 + str(n) for n in range(6)], 3).tolist())) == 3
