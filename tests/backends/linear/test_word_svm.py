import subprocess
import sys

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import compsent
from compsent.backends.linear.terms import word_keys


def sample(classes, size=90):
    random = np.random.default_rng(classes)
    labels = np.arange(size) % classes
    numbers = [random.integers(0, 40, random.integers(3, 20)) + 6 * label for label in labels]
    return [" ".join(f"w{n:02}" for n in row) for row in numbers], labels


def liblinear(matrix, members):
    return LinearSVC(dual=True, tol=0.1, random_state=0).fit(matrix.sorted_indices(), members)


def test_svm_is_presence_of_words_seen_four_times_at_unit_length():
    texts, labels = sample(2, size=24)
    counts = CountVectorizer().fit_transform(texts)
    frequent = np.asarray(counts.sum(axis=0)).ravel() >= 4
    assert not frequent.all()
    matrix = normalize((counts[:, frequent] > 0).astype(float))
    margins = liblinear(matrix, labels).decision_function(matrix)
    scores = compsent.create("svm").fit(texts, labels).estimate(texts)
    assert scores == pytest.approx(np.column_stack([-margins, margins]), abs=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_nbsvm_follows_wang_and_manning(classes):
    texts, labels = sample(classes)
    present = CountVectorizer(ngram_range=(1, 2), binary=True).fit_transform(texts)
    scores = compsent.create("nbsvm").fit(texts, labels).estimate(texts)
    for side in range(classes) if classes > 2 else [1]:
        p, q = (
            1 + present[mask].toarray().sum(axis=0) for mask in (labels == side, labels != side)
        )
        scaled = present.multiply(np.log(p / p.sum() / (q / q.sum()))).tocsr()
        svm = liblinear(scaled, labels == side)
        weights = 0.75 * np.abs(svm.coef_).mean() + 0.25 * svm.coef_[0]
        expected = scaled @ weights + 0.25 * svm.intercept_
        assert scores[:, side] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["svm", "nbsvm", "romip"])
def test_chinese(name):
    model = compsent.create(name).fit(["房间很好", "服务很差"] * 4, ["pos", "neg"] * 4)
    assert model.estimate(["早餐差", "早餐好"]).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("name", ["svm", "nbsvm", "romip"])
def test_training_texts_without_a_term_leave_the_commoner_class(name):
    model = compsent.create(name).fit([""] * 4, ["a", "b", "b", "b"])
    assert model.estimate(["anything"]).argmax() == 1
    assert not len(model.attribute("anything").spans)


def test_a_fold_saves_no_word_of_other_rows():
    prepared = compsent.create("nbsvm").prepare(["good", "bad", "secret"])
    prepared.fit(np.array([0, 1]), ["pos", "neg"])
    assert set(prepared.fitted().save_state()["terms"]) == set(word_keys(["bad", "good"]))


def test_the_first_saved_form_keeps_its_meaning():
    model = compsent.create("nbsvm")
    model.classes = ["neg", "pos"]
    state = {
        "words": np.frombuffer(b"good\nnot\n", np.uint8),
        "terms": np.array([0, 1, 2 << 32]),  # good, not, not good
        "weights": np.array([[1, -0.5, -2]], np.float32),
        "intercepts": np.array([0.25]),
    }
    model.load_state(model.upgrade_state(state, 1))
    assert model.estimate(["Good, good", "not good"])[:, 1].tolist() == [1.25, -1.25]
    found = model.attribute("good not good")
    assert found.spans.tolist() == [[0, 4], [5, 8], [9, 13], [5, 13]]
    assert found.parts[:, 1].tolist() == [0.5, -0.5, 0.5, -2]


def test_predicting_imports_neither_scikit_learn_nor_scipy(tmp_path):
    for name in ("svm", "nbsvm", "romip"):
        compsent.TextClassifier(name).fit(*sample(2)).save(tmp_path / name)
    program = """if True:
        import sys
        from compsent.cli import app
        for name in ("svm", "nbsvm", "romip"):
            app(["predict", name, "--text", "w01 w02"], standalone_mode=False)
        assert not {"sklearn", "scipy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
