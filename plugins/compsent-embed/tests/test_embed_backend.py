"""On the real default model, which is downloaded if need be."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from compsent_embed.backend import DEFAULT_MODEL
from compsent_embed.cache import VectorCache
from compsent_embed.encoder import FILES, Encoder

import compsent
from compsent.runtime import Runtime
from compsent.testing import cases
from compsent.weights import Checkpoint

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
DEMO = compsent.read_corpus("demo")
TEXTS, LABELS = DEMO.texts[::10], DEMO.labels[::10]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPSENT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "embed"


@pytest.fixture
def embedded(monkeypatch):
    """Every text that goes through the encoder."""
    texts, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, t: texts.append(t) or embed(self, t))
    return texts


@pytest.fixture
def own_copy(tmp_path):
    return shutil.copytree(Checkpoint.find(ONNX_MODEL, FILES).folder, tmp_path / "encoder")


@pytest.mark.parametrize("case", cases("embed"), ids=str)
def test_conformance(case):
    case.run()


@pytest.mark.parametrize("spec", ["embed", f"embed:model={ONNX_MODEL}", "embed:landmarks=2"])
def test_it_knows_words_that_training_lacks(spec):
    texts = ["my dog barks", "a kitten purrs", "pasta with cheese", "a bowl of soup"]
    model = compsent.TextClassifier(spec).fit(texts, ["pet", "pet", "food", "food"])
    assert model.predict(["Puppies!", "Pizza and salad"]).tolist() == ["pet", "food"]


def test_the_graph_built_from_safetensors_matches_transformers():
    transformers = pytest.importorskip("transformers")
    weights = Checkpoint.find(DEFAULT_MODEL, FILES)
    tokenizer = transformers.TokenizersBackend(
        tokenizer_file=str(weights.folder / "tokenizer.json")
    )
    model, encoder = (
        transformers.AutoModel.from_pretrained(weights.folder),
        Encoder(weights, "query:"),
    )
    for text in TEXTS[:5]:
        tokens = model(**tokenizer(f"query: {text}", return_tensors="pt")).last_hidden_state[0]
        expected = tokens.mean(dim=0).detach().numpy()
        assert encoder.embed(text) @ expected / np.linalg.norm(expected) > 0.99


def test_a_vector_depends_on_neither_batch_nor_threads():
    backend = compsent.create("embed:cache=0").fit(TEXTS[:4], [0, 1, 0, 1])
    with Runtime(threads=3).applied():
        together = backend.embed(TEXTS[:9], keep=False)
    assert (together == [backend.embed([text], keep=False)[0] for text in TEXTS[:9]]).all()


def test_the_end_of_a_long_text_counts():
    backend = compsent.create("embed").fit(["dogs and cats", "soup and bread"], ["pet", "food"])
    opening = "and so it went on " * 120
    pets, food = backend.estimate([opening + "dog " * 200, opening + "soup " * 200])
    assert pets.argmax() == 1
    assert food.argmax() == 0


def test_each_text_is_embedded_once_for_all_folds_and_runs(embedded):
    for spec in ("embed:cache=0", "embed", "embed:ridge=1"):
        embedded.clear()
        prepared, rows = compsent.create(spec).prepare(TEXTS), np.arange(len(TEXTS))
        for fold in range(3):
            prepared.fit_held_out(rows[rows % 3 != fold], np.array(LABELS)[rows % 3 != fold])
            prepared.estimate(rows[fold::3])
        assert sorted(filter(None, embedded)) == ([] if "ridge" in spec else sorted(TEXTS))


def test_the_cache_holds_no_text_and_nothing_that_was_only_predicted(cache):
    backend = compsent.create("embed").fit(["a secret", "another"], [0, 1])
    backend.estimate(["asked"])
    assert list(VectorCache(backend.encoder.identity, 1).read(["a secret", "asked"])) == [
        "a secret"
    ]
    assert VectorCache("another encoder", 1).read(["a secret"]) == {}
    assert not any(b"secret" in file.read_bytes() for file in cache.iterdir())


def test_the_cache_keeps_to_its_size():
    store, vector = VectorCache("any", 300_000), np.ones(384, np.float16)
    for start in range(0, 2000, 50):
        store.write(dict.fromkeys(map(str, range(start, start + 50)), vector))
    kept = store.read(map(str, range(2000)))
    assert "1999" in kept
    assert 100_000 < len(kept) * vector.nbytes < 300_000


def test_a_damaged_cache_costs_only_time(cache):
    cache.mkdir(parents=True)
    (cache / "cache.db").write_text("not a database" * 100)
    with pytest.warns(UserWarning, match="cannot use its cache"):
        backend = compsent.create("embed").fit(["good", "bad"], [1, 0])
    assert backend.scorer.landmarks.shape == (2, 384)


def test_several_labels_a_document():
    texts = ["dogs", "my cat", "soup", "some bread", "a dog eats bread", "rain", "the weather"]
    labels = [["pet"], ["pet"], ["food"], ["food"], ["food", "pet"], [], []]
    prepared = compsent.create("embed").prepare([*texts, "my dog eats some bread", "wind"])
    prepared.fit(np.arange(7), labels)
    assert (prepared.estimate(np.array([7, 8])) > 0).tolist() == [[True, True], [False, False]]


def test_an_explanation_finds_the_word_that_decided():
    backend = compsent.create("embed").fit(TEXTS, LABELS)
    text = "The parcel came on Monday and it is dreadful"
    found = backend.attribute(text)
    assert text[slice(*found.spans[found.parts[:, 0].argmax()])] == "dreadful"


def test_a_committee_saves_loads_and_pins_its_weights(own_copy, tmp_path):
    model = compsent.TextClassifier(f"mix+embed:model={own_copy}").fit(TEXTS, LABELS)
    model.save(path := tmp_path / "both.model")
    loaded = compsent.load(path).predict_proba(DEMO.texts[:5])
    assert loaded == pytest.approx(model.predict_proba(DEMO.texts[:5]))
    (own_copy / "config.json").write_text("{}")
    with pytest.raises(compsent.InputError, match="not the weights that it was trained with"):
        compsent.load(path)


def test_a_model_that_cannot_be_read_gets_one_line(own_copy):
    shutil.rmtree(own_copy / "onnx")
    (own_copy / "model.safetensors").touch()
    (own_copy / "config.json").write_text(json.dumps({"model_type": "mpnet"}))
    with pytest.raises(compsent.InputError, match=r"its type is mpnet.*needs .* an ONNX file"):
        compsent.create("embed", model=own_copy).fit(["a", "b"], [0, 1])


def test_the_command_says_what_it_downloads_and_needs_no_torch(tmp_path):
    (tmp_path / "torch.py").write_text("raise RuntimeError")
    (tmp_path / "data.csv").write_text("text,label\ngood,pos\nfine,pos\nbad,neg\npoor,neg\n")
    train = ["train", "data.csv", "--backend", f"embed:model={ONNX_MODEL}", "--output", "m"]
    done = subprocess.run(
        [sys.executable, "-m", "compsent", *train],
        env=os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert f"Downloading the model {ONNX_MODEL} (24 MB)" in done.stderr


def test_it_says_when_it_cannot_read_the_language():
    def details(*texts):
        return compsent.create("embed").fit(texts, "ab").details()

    assert details(*TEXTS[:2]) == {}
    assert details("Отличный телефон", "Ужасная батарея")["familiarity"] < 0.3
    assert details("酒店很干净", "隔音糟糕")["familiarity"] < 0.5
