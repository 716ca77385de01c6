import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer

import compsent
from compsent import InputError, TextClassifier
from compsent.training.multi_label import FEATURES, LabelLogistic
from tests.toys import Words

pytestmark = pytest.mark.filterwarnings("ignore::compsent.ModelWarning")
CUES = {"card": "my plastic visa", "fee": "charged extra money", "lost": "missing stolen gone"}


def tickets(count, seed=0):
    """Texts with a cue for each of their labels, amid noise."""
    rng, texts, labels = np.random.default_rng(seed), [], []
    for _ in range(count):
        own = [c for c, share in zip(CUES, (0.5, 0.3, 0.12), strict=True) if rng.random() < share]
        noise = ["".join(rng.choice(list("bdhjkqwz"), 4)) for _ in range(4)]
        texts.append(" ".join(rng.permutation([*(CUES[label] for label in own), *noise])))
        labels.append(own)
    return texts, labels


@pytest.mark.parametrize("backend", ["mix", "fk", "ppm", "zlib", "nbsvm", "fk+zlib"])
def test_any_backend_learns_several_labels_and_keeps_them_in_its_file(backend, tmp_path):
    (texts, labels), (new, truth) = tickets(160), tickets(60, seed=1)
    model = TextClassifier(backend).fit(texts, labels)
    assert model.score(new, truth) > 0.85
    assert [] in model.predict(new).tolist()
    model.save(tmp_path / "m")
    loaded = compsent.load(tmp_path / "m")
    assert loaded.predict(new).tolist() == model.predict(new).tolist()
    assert loaded.predict_proba(new) == pytest.approx(model.predict_proba(new))


@pytest.mark.parametrize("backend", ["fk", "nbsvm"])
def test_an_explanation_adds_up_to_each_labels_margin(backend):
    model, text = TextClassifier(backend).fit(*tickets(120)), "wkzz charged extra money"
    found = model.explain(text)
    total = found.base + sum(context.parts for context in found.contexts)
    assert total == pytest.approx(model.classifier_.classify([text]).scores[0], abs=1e-6)


def test_compare_measures_as_scikit_learn_does_and_as_train_predicts():
    (texts, labels), (new, truth) = tickets(120), tickets(80, seed=1)
    truth[:20] = truth[20:40]  # so that some answers are wrong
    corpus, test = compsent.Corpus(texts, labels), compsent.Corpus(new, truth)
    found = compsent.compare(corpus, [Words()], test=test, jobs=1)
    model, as_matrix = TextClassifier(Words()).fit(texts, labels), MultiLabelBinarizer()
    assert [row["predicted"] for row in found.predictions()] == model.predict(new).tolist()
    true, said = as_matrix.fit_transform(truth), as_matrix.transform(model.predict(new))
    [row] = found.to_dict()["results"]
    assert row["micro_f1"] == pytest.approx(f1_score(true, said, average="micro"))
    assert row["macro_f1"] == pytest.approx(f1_score(true, said, average="macro"))
    precision = average_precision_score(true, model.predict_proba(new))
    assert row["average_precision"] == pytest.approx(precision)


def test_folds_are_stratified_by_label():
    texts, labels = tickets(300)
    found = compsent.compare(compsent.Corpus(texts, labels), [Words()], folds=5, jobs=1)
    for label in CUES:
        counts = [sum(label in labels[r] for r in s.test) for s in found.experiment.plan.splits]
        assert max(counts) - min(counts) <= 2


def test_a_matrix_of_labels_comes_back_as_one_with_its_empty_column(tmp_path):
    texts, labels = tickets(120)
    matrix = MultiLabelBinarizer(classes=["card", "never", "fee", "lost"]).fit_transform(labels)
    assert (
        cross_val_score(TextClassifier("fk"), texts, matrix, cv=2, scoring="f1_micro").min() > 0.9
    )
    TextClassifier("fk").fit(texts, matrix).save(tmp_path / "m")
    said = compsent.load(tmp_path / "m").predict(texts)
    assert said.shape == matrix.shape
    assert (said == matrix).mean() > 0.95


def test_a_label_that_all_have_and_one_that_one_has_do_no_harm():
    texts, labels = tickets(60)
    labels = [["all", *own] for own in labels]
    labels[0].append("once")
    said = TextClassifier("fk").fit(texts, labels).predict(tickets(20, seed=1)[0])
    assert all("all" in own and "once" not in own for own in said)


def test_a_text_without_evidence_gets_no_label():
    texts, labels = tickets(60)
    model = TextClassifier().fit(texts, [["common", *own] for own in labels])
    assert model.predict(["", "你好"]).tolist() == [[], []]


def test_a_missing_list_is_refused():
    with pytest.raises(InputError, match="label 1 is None"):
        TextClassifier().fit(["a", "b"], [["x"], None])


def test_newtons_weights_leave_no_gradient():
    rng = np.random.default_rng(0)
    truth = rng.random((400, 3)) < [0.4, 0.2, 0.05]
    margins = rng.normal(size=truth.shape) + 2 * truth - 1
    model = LabelLogistic.plain(truth.mean(axis=0)).fitted(
        margins, truth, np.ones(400), truth.sum(axis=0)
    )
    features = model.features(margins)
    errors = 1 / (1 + np.exp(-features @ model.shared - model.intercepts)) - truth
    pull = (model.shared - np.eye(FEATURES)[0]) / 4
    assert np.tensordot(errors, features) + pull == pytest.approx(0, abs=1e-3)


def test_the_commands_take_lists_of_labels(cli, tmp_path):
    rows = [{"text": text, "labels": own} for text, own in zip(*tickets(100), strict=True)]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "micro F" in cli("compare", "t.jsonl", "-b", "fk,fk+zlib", "--folds", 2).stdout
    cli("train", "t.jsonl", "-o", "m")
    text = "hjkq my plastic visa wzzb missing stolen gone"
    said = cli("predict", "m", "--text", text, "--format", "json").stdout
    assert json.loads(said)["labels"] == ["card", "lost"]
    assert cli("explain", "m", "--text", text).stdout.startswith("card|lost\t")
