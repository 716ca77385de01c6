import json

import pytest

import compsent
from compsent import InputError, TextClassifier


@pytest.fixture
def halves(demo, tmp_path):
    for name, start in (("train", 0), ("test", 1)):
        rows = zip(demo.texts[start::2], demo.labels[start::2], strict=True)
        lines = (json.dumps({"text": text, "label": label}) for text, label in rows)
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    return demo.take(range(0, len(demo), 2)), demo.take(range(1, len(demo), 2))


@pytest.mark.usefixtures("halves")
@pytest.mark.parametrize("options", [("-b", "mix"), ("-b", "zlib", "--metric", "f1")])
def test_evaluate_equals_compare_with_a_test_set(cli, options):
    cli("train", "train.jsonl", "-o", "m", *options)
    evaluated = json.loads(cli("evaluate", "m", "test.jsonl", "--format", "json").stdout)
    done = cli("compare", "train.jsonl", "--test", "test.jsonl", "--format", "json", *options)
    [ours], [theirs] = evaluated["results"], json.loads(done.stdout)["results"]
    for key in ("accuracy", "macro_f1", "per_class", "confusion"):
        assert ours[key] == theirs[key]
    assert ours["average_precision"] == pytest.approx(theirs["average_precision"])
    assert (evaluated["coverage"], evaluated["precision"]) == (1, ours["accuracy"])


@pytest.mark.usefixtures("halves")
def test_a_model_with_a_precision_abstains(cli):
    assert (
        "needs a probability of"
        in cli("train", "train.jsonl", "-o", "m", "--precision", 0.97).stderr
    )
    lines = cli("predict", "m", "test.jsonl", "--format", "json").stdout.splitlines()
    answered = sum(json.loads(line)["label"] is not None for line in lines)
    found = json.loads(cli("evaluate", "m", "test.jsonl", "--format", "json").stdout)
    assert 0.3 < found["coverage"] == answered / len(lines) < 1
    assert found["precision"] > found["results"][0]["accuracy"]


def test_against_tells_a_better_model_and_the_classes_that_fell(halves):
    train, test = halves
    good = TextClassifier().fit(train.texts, train.labels)
    poor = TextClassifier().fit(train.texts[:12], train.labels[:12])
    verdicts = [
        compsent.evaluate(new, test, against=old).to_dict()["against"]
        for new, old in ((good, poor), (poor, good), (good, good))
    ]
    assert [own["verdict"] for own in verdicts] == ["better", "worse", "on par"]
    assert [len(own["worse_classes"]) for own in verdicts] == [0, 2, 0]
    assert "Where model is worse" in repr(compsent.evaluate(poor, test, against=good))


def test_labels_are_matched_as_text_and_new_ones_are_named(halves):
    train, test = halves
    model = TextClassifier().fit(train.texts, [2 if c == "neg" else 10 for c in train.labels])
    labels = ["7"] * 5 + ["2" if c == "neg" else "10" for c in test.labels[5:]]
    found = compsent.evaluate(model, compsent.Corpus(test.texts, labels)).to_dict()
    assert found["unseen_classes"] == ["7"]
    assert found["results"][0]["accuracy"] > 0.8
    assert sum(own["documents"] for own in found["confusions"] if own["truth"] == "7") == 5
    with pytest.raises(InputError, match="has none of the labels of model"):
        compsent.evaluate(model, test)
