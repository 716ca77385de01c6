"""All that needs no knowledge of language, on tiny models with random weights."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from compsent_lm.devices import choose_device
from compsent_lm.histories import are_words
from compsent_lm.network import load_network
from compsent_lm.tokens import load_vocabulary

import compsent
from compsent.runtime import Runtime
from compsent.testing import cases

DEMO = compsent.read_corpus("demo")
TEXTS, LABELS = DEMO.texts[::10], DEMO.labels[::10]
NEED_KNOWLEDGE = ("lm-direction", "lm-many_classes")


@pytest.fixture
def backend(tiny):
    return compsent.create("lm", model=tiny).fit(TEXTS, LABELS)


@pytest.mark.parametrize("case", [c for c in cases("lm") if str(c) not in NEED_KNOWLEDGE], ids=str)
def test_conformance(case, tiny):
    replace(case, backend=compsent.create("lm", model=tiny)).run()


@pytest.mark.parametrize("kind", ["llama", "gpt2"])
def test_scores_are_the_mean_bits_per_character_of_plain_passes(kind, make_tiny):
    backend = compsent.create("lm", model=make_tiny(kind, initializer_range=0.2)).fit(TEXTS, LABELS)
    model = transformers.AutoModelForCausalLM.from_pretrained(backend.model)
    texts = [text[:60] for text in DEMO.texts[:20]]

    def bits(history, text):
        document = load_vocabulary(backend.weights).encode(text).ids
        ids = torch.tensor([[0, *history, *document]])
        labels = torch.tensor([[-100] * (1 + len(history)) + document])
        return model(ids, labels=labels).loss.item() * len(document) / np.log(2)

    plain = [
        [np.mean([bits(history, text) for history in own]) / len(text) for own in backend.histories]
        for text in texts
    ]
    assert backend.estimate(texts) == pytest.approx(np.array(plain), rel=1e-5)


def test_a_history_is_run_once(backend):
    network = load_network(backend.weights, "auto")
    backend.estimate(["first"])
    passes = []
    with network.model.register_forward_hook(lambda *_: passes.append(1)):
        backend.estimate(["second", "third", "fourth"])
    assert len(passes) == sum(map(len, backend.histories))


def test_a_text_longer_than_the_context_is_read_whole(backend):
    text, heard = " ".join(TEXTS[:8]), []
    with Runtime(lambda *step: heard.append(step), threads=1).applied():
        found = backend.attribute(text)
    assert {place for span in found.spans for place in range(*span)} == set(range(len(text)))
    assert (found.parts > 0).all()
    assert heard[-1] == (4 * len(found.spans),) * 2


def test_a_character_that_the_vocabulary_lacks_is_not_free(backend):
    plain, odd = backend.estimate(["good", "good\x04"]) * [[4], [5]]
    assert (odd > plain + 8).all()


def test_histories_fit_and_do_not_depend_on_the_order_of_rows(backend, tiny):
    backwards = compsent.create("lm", model=tiny).fit(TEXTS[::-1], LABELS[::-1])
    assert backwards.histories == backend.histories
    assert all(32 < len(history) <= 64 for own in backend.histories for history in own)


def test_names_are_used_if_they_are_words():
    assert are_words(["pos", "card_arrival", "好"])
    assert not any(are_words(labels) for labels in ([0, 1], ["1", "2"], ["C01", "C02"]))


@pytest.mark.parametrize(
    "data",
    [
        " ".join(DEMO.texts[:50]).encode(),  # more lanes than run at once
        "Ünïcode 👩🏽‍🔬 ␛41; <s> and so on\r\n".encode(),
        b"mostly text, but for \xff and \x00 and half of \xe2\x90",
        random.Random(0).randbytes(500),
    ],
    ids=["long", "unicode", "stray bytes", "binary"],
)
def test_round_trip(data, backend):
    assert backend.decompress(backend.compress(data)) == data


def test_what_another_model_compressed_is_refused(backend, make_tiny):
    packed, other = backend.compress(b"some text"), compsent.create("lm", model=make_tiny("gpt2"))
    for codec, data in [(other, packed), (backend, packed[:5]), (backend, b"\xff" * 40)]:
        with pytest.raises(compsent.InputError, match="cannot decompress"):
            codec.decompress(data)


def test_a_model_file_warns_of_its_text_and_pins_its_weights(tiny, tmp_path):
    folder, path = shutil.copytree(tiny, tmp_path / "weights"), tmp_path / "lm.model"
    model = compsent.TextClassifier(f"lm:model={folder}").fit(TEXTS, LABELS)
    with pytest.warns(compsent.ModelWarning, match="holds the training text"):
        model.save(path)
    assert compsent.load(path).predict_proba(TEXTS) == pytest.approx(model.predict_proba(TEXTS))
    with (folder / "model.safetensors").open("ab") as file:
        file.write(b" ")
    with pytest.raises(compsent.InputError, match="not the weights that it was trained with"):
        compsent.load(path)


def test_a_state_that_does_not_fit_is_refused(backend):
    state = backend.save_state()
    for name in ("tokens", "lengths", "counts"):
        with pytest.raises(ValueError, match="do not fit"):
            backend.load_state(state | {name: state[name] + 300})


def test_a_repositorys_code_is_never_run(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "weights")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(compsent.InputError, match="cannot run as a causal language model"):
        compsent.create("lm", model=folder).fit(TEXTS, LABELS)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", ["bert", "bloom"])
def test_a_model_that_would_not_keep_documents_apart_is_refused(kind, make_tiny):
    with pytest.raises(compsent.InputError, match="cannot run as a causal language model"):
        compsent.create("lm", model=make_tiny(kind, initializer_range=0.2)).fit(TEXTS, LABELS)


def test_a_gpu_is_chosen_where_there_is_one(monkeypatch):
    for present, expected in {True: "cuda", False: "cpu"}.items():
        monkeypatch.setattr(torch.cuda, "is_available", lambda present=present: present)
        assert (choose_device("auto"), choose_device("cpu")) == (expected, "cpu")
