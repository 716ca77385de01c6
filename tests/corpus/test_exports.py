import json

import pytest

from compsent.corpus import read_corpus


def annotation(*labels, question="verdict", **more):
    result = {"from_name": question, "type": "choices", "value": {"choices": list(labels)}}
    return {"completed_by": 1, "result": [result], **more}


def task(text, *annotations):
    return {"id": 1, "annotations": list(annotations), "data": {"text": text}, "project": 1}


EXPORTS = {
    "Label Studio": lambda text, label: task(
        text, annotation("no", was_cancelled=True), annotation(label)
    ),
    "Label Studio, short": lambda text, label: {
        **{"text": text, "verdict": label},
        **{"annotator": len(text) % 2, "created_at": "2024-03-01T10:00:00Z"},
    },
    "Prodigy": lambda text, label: {
        **{"text": text, "options": [{"id": "pos"}, {"id": "neg"}]},
        **{"accept": [label], "answer": "accept"},
    },
    "spaCy": lambda text, label: {"text": text, "cats": {c: c == label for c in ("pos", "neg")}},
    "spaCy, pairs": lambda text, label: [text, {"cats": {label: 1.0}}],
    "doccano": lambda text, label: {"id": 1, "data": text, "label": [label], "Comments": []},
    "doccano, early": lambda text, label: {"text": text, "annotations": [{"label": label}]},
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports(save, pairs, labelled, tool):
    items = [EXPORTS[tool](*row) for row in labelled]
    assert pairs(save(json.dumps(items), "a.json")) == labelled
    assert pairs(save("\n".join(map(json.dumps, items)), "a.jsonl")) == labelled


def test_a_task_a_file(folder, pairs, labelled):
    tasks = (task(text, annotation(label)) for text, label in labelled)
    assert pairs(folder({f"{i}.json": json.dumps(t) for i, t in enumerate(tasks)})) == labelled


def test_annotators_who_differ():
    tasks = [
        task("a", annotation("x"), annotation("y")),
        task("b", annotation("x"), annotation("y", ground_truth=True)),
        task("c"),
    ]
    corpus = read_corpus(tasks, second_label_column="verdict 2")
    assert (corpus.labels, corpus.second_labels) == (["x", "y"], ["y", "x"])
    assert "Annotators differ on 'verdict' in 2 tasks" in corpus.notes[2]
    assert corpus.skipped == {"with no 'verdict'": ["item 3"]}


def test_prodigy_answers_are_the_classes_of_one_question():
    answers = ["accept", "reject", "ignore"]
    corpus = read_corpus([{"text": a, "label": "PRAISE", "answer": a} for a in answers])
    assert corpus.labels == ["accept", "reject"]


def test_a_lone_category_of_spacy_makes_two_classes():
    rows = [{"text": "a", "cats": {"SPAM": 1}}, {"text": "b", "cats": {"SPAM": 0}}]
    assert read_corpus(rows).labels == ["SPAM", "not SPAM"]
