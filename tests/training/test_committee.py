import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

import compsent
from compsent import Examples, HeldOut
from compsent.registry.specs import Spec
from compsent.training.committee import Committee
from compsent.training.stacking import Stack
from tests.toys import Cased, Counted, Words

pytestmark = pytest.mark.filterwarnings("ignore::compsent.ModelWarning")


class Margins(Words):
    discriminative = True


def stack_of(strengths, documents, *, several_labels=False, first=None):
    """Members whose margins are the truth times their strengths, plus noise."""
    rng, rows = np.random.default_rng(0), np.arange(documents)
    examples = Examples(rows, rows % 3, list("abc"), rows)
    truth = np.eye(3, dtype=bool)[examples.targets]
    if several_labels:
        truth = rng.random(truth.shape) < 0.3
        examples = replace(examples, memberships=truth)
    held_outs = [HeldOut(rows, s * (truth - 0.5) + rng.normal(size=truth.shape)) for s in strengths]
    members = [Margins() for _ in strengths]
    members[0].pretrained = first is not None
    return Stack.learn(members, examples, rows + 1, held_outs, [first or {}] * len(members))[0]


@pytest.mark.parametrize("several_labels", [False, True])
def test_weights_approach_the_best_ones_sharpened(several_labels):
    weights = stack_of([2, 1, 0], 3000, several_labels=several_labels).weights
    sharpened = np.array([2, 1, 0]) ** 1.5
    assert weights / weights.sum() == pytest.approx(sharpened / sharpened.sum(), abs=0.1)


def test_few_documents_leave_the_weights_near_their_prior():
    assert 0.15 < stack_of([2, 0], 3).shares[1] < 0.6
    assert stack_of([2, 0], 600).shares[1] < 0.05


def test_a_pretrained_member_is_favoured_if_it_can_read_the_text():
    assert stack_of([1, 1], 3, first={}).shares[0] > 0.7
    assert stack_of([1, 1], 3, first={"familiarity": 0.2}).shares[0] < 0.3


def test_specs_join_with_a_plus():
    spec = Spec.parse("fk:k=1e+2:order=3/4 + FK+romip:background=a+b.txt")
    assert str(spec.sweep()[1]) == "fk:k=1e+2:order=4+fk+romip:background=a+b.txt"
    committee = compsent.create("fk:order=3+fk", **{"fk#2.order": 5})
    assert [member.order for member in committee.members] == [3, 5]
    with pytest.raises(compsent.InputError, match=r"write order as MEMBER\.OPTION"):
        compsent.create("fk+mix", order=3)


def test_a_committee_is_a_scikit_learn_backend(demo):
    model = clone(compsent.TextClassifier("fk+nbsvm")).set_params(**{"backend__fk.order": 4})
    assert model.backend == "fk:order=4+nbsvm"
    assert model.get_params()["backend__fk.order"] == 4
    model.fit(demo.texts[::2], demo.labels[::2])
    assert pickle.loads(pickle.dumps(model)).score(demo.texts[1::2], demo.labels[1::2]) > 0.7


@pytest.mark.parametrize(("spec", "has_text"), [("fk:order=4+mix", False), ("zlib+fk+zstd", True)])
def test_it_saves_loads_and_explains(demo, tmp_path, spec, has_text):
    model = compsent.TextClassifier(spec).fit(demo.texts[::3], demo.labels[::3])
    model.save(tmp_path / "first")
    compsent.load(tmp_path / "first").save(tmp_path / "second")
    loaded, texts = compsent.load(tmp_path / "second"), demo.texts[1:20:3]
    assert loaded.backend == spec
    assert np.array_equal(loaded.predict_proba(texts), model.predict_proba(texts))
    assert (b"training" in (tmp_path / "second").read_bytes()) == has_text

    explanation, [scores] = loaded.explain(texts[0]), loaded.classifier_.classify(texts[:1]).scores
    assert sum(explanation.members.values()) == pytest.approx(scores)
    assert sum(c.parts for c in explanation.contexts) + explanation.base == pytest.approx(scores)
    assert sum(explanation.shares.values()) == pytest.approx(1)


def test_an_explanation_counts_a_word_once_however_many_members_speak_of_it(demo):
    trained = compsent.TextClassifier("mix+nbsvm").fit(demo.texts[:100], demo.labels[:100])
    counts = {own.text: own.count for own in trained.explain("the plot and the end").contexts}
    assert (counts["the"], counts["and"]) == (2, 1)


def test_only_the_members_that_ask_for_case_get_it():
    texts = [f"{word} İ{n}" for n in range(12) for word in ("US", "us")]
    model = compsent.TextClassifier(Committee({"cased": Cased(), "words": Words()}))
    cased, words = model.fit(texts, list("ab" * 12)).classifier_.estimator.members
    assert ("US" in cased.counts[0], "US" in words.counts[0]) == (True, False)
    assert model.predict(["US", "us"]).tolist() == ["a", "b"]


def test_compare_computes_a_member_once_and_agrees_with_training(demo, tmp_path):
    train, test = demo.take(range(0, 600, 2)), demo.take(range(1, 600, 2))

    def committee(log):
        return Committee({"a": Counted(log=tmp_path / log), "b": Cased()})

    for log in ("alone", "both"):
        (tmp_path / log).touch()
    alone = compsent.compare(train, [Counted(log=tmp_path / "alone")], test=test, jobs=1)
    rows = [Counted(log=tmp_path / "both"), committee("both")]
    both = compsent.compare(train, rows, test=test, jobs=1)
    assert (tmp_path / "alone").read_text() == (tmp_path / "both").read_text() != ""
    assert both.results[0].metrics == alone.results[0].metrics
    model = compsent.TextClassifier(committee("alone")).fit(train.texts, train.labels)
    assert both.results[1].outcome.scores == pytest.approx(
        model.classifier_.classify(test.texts).scores
    )


def test_the_commands_show_each_members_share(cli, toys):
    assert "share of cased" in cli("train", "demo", "-b", "cased+fk", "-o", "m", env=toys).stderr
    found = json.loads(
        cli("explain", "m", "--text", "İ A Fine film", "--format", "json", env=toys).stdout
    )
    assert found["text"] == "İ A Fine film"
    assert list(found["members"]) == ["cased", "fk"]
    assert all(context["text"].strip() in found["text"] for context in found["contexts"])
