import json

import numpy as np
import pytest

import compsent
from compsent.training import class_contexts
from tests.toys import Words


class Costs(Words):
    """`x` costs the first class a bit more than the second, and `o` the reverse."""

    higher_is_better = False

    def attribute(self, text):
        spans = np.array([[n, n + 1] for n in range(len(text))]).reshape(-1, 2)
        parts = np.array([[c == "x", c == "o"] for c in text], dtype=float).reshape(-1, 2)
        return compsent.Attribution(spans, parts, np.zeros(2))


def test_parts_are_pooled_by_word_and_scaled_by_their_documents():
    model = compsent.TextClassifier(Costs()).fit(["a", "b"], ["first", "second"])
    found = compsent.explain(model, ["Ax oo", "ax ax, oo", "ax 好x", "好x ooo", "xxx", ""])
    assert found == {
        "first": [{"context": "oo", "documents": 2, "strength": pytest.approx(2 / 2**0.5)}],
        "second": [
            {"context": "ax", "documents": 3, "strength": pytest.approx(2 / 3**0.5)},
            {"context": "x", "documents": 2, "strength": pytest.approx(1 / 2**0.5)},
        ],
    }


def test_the_command_names_each_classs_words(cli, model, tmp_path):
    (tmp_path / "a.txt").write_text("an apple\nthe zinc\nthe birch\n" * 2)
    found = json.loads(cli("explain", model, "a.txt", "--top", 1, "--format", "json").stdout)
    strongest = {label: first["context"] for label, [first] in found["classes"].items()}
    assert strongest == {"fruit": "apple", "metal": "zinc", "tree": "birch"}
    assert found["documents"] == 6
    assert "either DATA or --text" in cli("explain", model, status=2).stderr


def test_a_large_corpus_is_sampled(topics, monkeypatch):
    monkeypatch.setattr(class_contexts, "_MOST_CHARACTERS", 20)
    assert compsent.explain(topics, ["apple"] * 50)["fruit"][0]["documents"] == 4
    assert compsent.explain(topics, []) == {"fruit": [], "metal": [], "tree": []}


def test_a_backend_that_cannot_attribute_says_so():
    model = compsent.TextClassifier(Words()).fit(["a", "b"], ["first", "second"])
    with pytest.raises(compsent.InputError, match="cannot attribute"):
        compsent.explain(model, ["a"])
