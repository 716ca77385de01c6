import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import compsent
from compsent import InputError, TextClassifier, discovery
from tests.toys import Words

FIXTURES = Path(__file__).with_name("models")
TEXTS = ["Great film, <b>loved</b> it", "broke in a week; a waste", "", "Café 你好 🙂"]


@pytest.mark.parametrize("backend", discovery.installed().backends)
def test_a_loaded_model_predicts_as_before(backend, demo, tmp_path):
    trained = TextClassifier(backend, positive="neg").fit(demo.texts[:60], demo.labels[:60])
    trained.save(tmp_path / "m")
    loaded = compsent.load(tmp_path / "m")
    assert np.array_equal(loaded.predict_proba(TEXTS), trained.predict_proba(TEXTS))
    assert np.array_equal(loaded.strength(TEXTS), trained.strength(TEXTS))
    holds_text = demo.texts[0].lower().encode() in (tmp_path / "m").read_bytes()
    assert holds_text == (loaded.classifier_.training is not None)


@pytest.mark.parametrize("backend", discovery.built_in().backends)
def test_version_1_models_predict_as_they_always_did(backend):
    """Never regenerate these files: they stand for the models that users have stored."""
    expected = json.loads((FIXTURES / "v1/expected.json").read_text("utf-8"))
    chances = compsent.load(FIXTURES / f"v1/{backend}.model").predict_proba(expected["texts"])
    assert chances == pytest.approx(np.array(expected[backend]), abs=1e-4)


def rewritten(path, change):
    """A copy of a real model, with `change` applied to its members."""
    with zipfile.ZipFile(FIXTURES / "v1/fk.model") as source, zipfile.ZipFile(path, "w") as target:
        for name, data in change({n: source.read(n) for n in source.namelist()}).items():
            target.writestr(name, data)
    return path


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    path = rewritten(tmp_path / "m", lambda _: {"compsent.json": '{"format": 2}'})
    with pytest.raises(InputError, match=r"format 2.*upgrade compsent"):
        compsent.load(path)


def test_a_pickle_inside_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    array = io.BytesIO()
    np.save(array, np.array([Trap()], dtype=object))
    path = rewritten(tmp_path / "m", lambda members: members | {"state/x.npy": array.getvalue()})
    with pytest.raises(InputError, match="damaged"):
        compsent.load(path)
    assert not (tmp_path / "ran").exists()


def test_damage_anywhere_is_refused_or_harmless(tmp_path):
    whole = (FIXTURES / "v1/fk.model").read_bytes()
    right = compsent.load(FIXTURES / "v1/fk.model").predict_proba(TEXTS)
    places = [*range(0, len(whole), len(whole) // 40), *range(len(whole) - 250, len(whole), 3)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    refused = 0
    for data in [b"", b"text", whole[: len(whole) // 2], *flipped]:
        (tmp_path / "m").write_bytes(data)
        try:
            assert np.array_equal(compsent.load(tmp_path / "m").predict_proba(TEXTS), right)
        except InputError:
            refused += 1
    assert refused > 40


def test_an_unregistered_estimator_cannot_be_saved(tmp_path):
    classifier = TextClassifier(Words()).fit(["a", "b"], ["a", "b"])
    with pytest.raises(InputError, match="not a registered backend"):
        classifier.save(tmp_path / "m")
