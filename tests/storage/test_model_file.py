import io
import json
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

import compsent
from compsent import InputError, ModelWarning, TextClassifier
from compsent.backends.codecs.ppmd import Ppmd
from compsent.backends.codecs.zlib import Zlib
from compsent.options import File
from compsent.registry import discovery, specs
from tests.toys import Words

pytestmark = pytest.mark.filterwarnings("ignore:.*holds the training text")

FIXTURES = Path(__file__).parents[1] / "models"
TEXTS = ["Great film, <b>loved</b> it", "broke in a week; a waste", "", "Café 你好 🙂"]


@pytest.mark.parametrize("backend", discovery.installed().backends)
def test_a_loaded_model_predicts_as_before(backend, demo, tmp_path):
    if backend != "xz" and issubclass(specs.find(backend).load(), compsent.Program):
        pytest.skip("programs are slow, and xz stands for them all")
    if lack := specs.find(backend).load().lacking():
        pytest.skip(lack)
    if compsent.create(backend).pretrained:
        pytest.skip("needs a model, so `make test-pretrained` tests it")
    trained = TextClassifier(backend, positive="neg").fit(demo.texts[:60], demo.labels[:60])
    trained.save(tmp_path / "m")
    loaded = compsent.load(tmp_path / "m")
    assert np.array_equal(loaded.predict_proba(TEXTS), trained.predict_proba(TEXTS))
    assert np.array_equal(loaded.strength(TEXTS), trained.strength(TEXTS))
    holds_text = demo.texts[0].lower().encode() in (tmp_path / "m").read_bytes()
    assert holds_text == (loaded.classifier_.source is not None)


@pytest.mark.parametrize("backend", discovery.built_in().backends)
def test_version_1_models_predict_as_they_always_did(backend):
    """Never regenerate these files: they stand for the models that users have stored."""
    expected = json.loads((FIXTURES / "v1/expected.json").read_text("utf-8"))
    chances = compsent.load(FIXTURES / f"v1/{backend}.model").predict_proba(expected["texts"])
    assert chances == pytest.approx(np.array(expected[backend]), abs=1e-4)


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("v[23]/*.model")), ids=lambda own: f"{own.parent.name}-{own.stem}"
)
def test_later_models_predict_as_they_always_did(path):
    """Never regenerate these either. Version 3 changed only what a codec stores."""
    expected, model = json.loads(path.with_name("expected.json").read_bytes()), compsent.load(path)
    texts, own = expected["texts"], expected[path.stem]
    assert model.predict_proba(texts) == pytest.approx(np.array(own["probabilities"]), abs=1e-4)
    assert model.predict(texts).tolist() == own["labels"]


def rewritten(path, change, original=FIXTURES / "v1/fk.model"):
    """A copy of a real model, with `change` applied to its members."""
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(path, "w") as target:
        for name, data in change({n: source.read(n) for n in source.namelist()}).items():
            target.writestr(name, data)
    return path


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    path = rewritten(tmp_path / "m", lambda _: {"compsent.json": '{"format": 4}'})
    with pytest.raises(InputError, match=r"format 4.*upgrade compsent"):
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


def with_array(name, change):
    def rewrite(members):
        changed = io.BytesIO()
        np.save(changed, change(np.load(io.BytesIO(members[name]))))
        return members | {name: changed.getvalue()}

    return rewrite


def with_header(key, change):
    def rewrite(members):
        header = json.loads(members["compsent.json"])
        return members | {"compsent.json": json.dumps(header | {key: change(header[key])})}

    return rewrite


@pytest.mark.parametrize(
    ("backend", "change"),
    [
        ("zlib", with_array("training/offsets.npy", lambda a: np.resize(a[[0, -1]], len(a)))),
        ("zlib", with_array("training/targets.npy", lambda a: a - 1)),
        ("zlib", with_header("decision", lambda rule: rule | {"slope": float("nan")})),
        ("zlib", with_header("decision", lambda rule: rule | {"prior": [2, -1]})),
        ("zlib", with_header("classes", lambda classes: classes[:1] * 2)),
        ("fk", with_array("state/order.npy", lambda a: a + 10**9)),
        ("fk", with_array("state/vote_keys.npy", lambda a: a[::-1])),
        ("fk", with_array("state/vote_targets.npy", lambda a: a + 1)),
        ("ppm", with_array("state/gram_values.npy", lambda a: -a)),
        ("mix", with_array("state/words_weights.npy", lambda a: a * np.nan)),
        ("svm", with_array("state/intercepts.npy", lambda a: a + np.inf)),
        ("romip", with_array("state/intercepts.npy", lambda a: a[:0])),
    ],
)
def test_numbers_that_do_not_fit_together_are_refused(backend, change, tmp_path):
    path = rewritten(tmp_path / "m", change, FIXTURES / f"v1/{backend}.model")
    with pytest.raises(InputError, match="damaged"):
        compsent.load(path)


def test_loading_never_reads_a_file_that_the_model_names(tmp_path):
    (tmp_path / "private.txt").write_text("a private line\n")

    def as_romip(members):
        members = with_header("backend", lambda _: "romip")(members)
        return with_header("options", lambda _: {"influencers": str(tmp_path / "private.txt")})(
            members
        )

    with pytest.raises(InputError, match="lacks the file of its option influencers"):
        compsent.load(rewritten(tmp_path / "m", as_romip, FIXTURES / "v1/zlib.model"))


class Stopping(Words):
    stop = File("", "Words to ignore.")

    def learn(self, texts, targets):
        ignored = Path(self.stop).read_text()
        super().learn([text.replace(ignored, "") for text in texts], targets)


def test_a_model_without_a_state_carries_the_files_of_its_options(demo, tmp_path, monkeypatch):
    backend = discovery.Backend("stopping", "toys", Stopping)
    monkeypatch.setattr(specs, "identify", lambda _: backend)
    monkeypatch.setattr(specs, "find", lambda _: backend)
    (stop := tmp_path / "stop.txt").write_text("waste")
    trained = TextClassifier(Stopping(stop=stop)).fit(demo.texts, demo.labels)
    trained.save(tmp_path / "m")
    stop.unlink()
    compsent.load(tmp_path / "m").save(tmp_path / "again")
    loaded = compsent.load(tmp_path / "again")
    assert np.array_equal(loaded.predict_proba(TEXTS), trained.predict_proba(TEXTS))
    assert loaded.get_params()["backend__stop"] == str(stop)


@pytest.mark.parametrize("backend", ["c", "ck", "fk", "ppm", "mix", "svm", "nbsvm", "romip"])
def test_no_training_word_is_in_the_file(backend, demo, tmp_path):
    texts = [f"{text} xylophonist 4929001122334455" for text in demo.texts[:5]] + demo.texts[5:60]
    TextClassifier(backend).fit(texts, demo.labels[:60]).save(tmp_path / "m")
    for word in (b"xylophonist", b"4929001122334455"):
        assert word not in (tmp_path / "m").read_bytes()


def test_saving_a_codec_says_that_it_holds_the_text(demo, tmp_path):
    with pytest.warns(ModelWarning, match="holds the training text"):
        TextClassifier("zlib").fit(demo.texts[:20], demo.labels[:20]).save(tmp_path / "m")


def test_the_rule_is_learnt_again_when_a_library_compresses_differently(
    demo, tmp_path, monkeypatch
):
    texts, labels, unseen = demo.texts[:300], demo.labels[:300], demo.texts[300:]
    TextClassifier("zlib").fit(texts, labels).save(tmp_path / "m")

    def another_build(_, history):
        alone = len(zlib.compress(history, 1))
        return lambda document: 8 * (len(zlib.compress(history[-4000:] + document, 1)) - alone / 9)

    monkeypatch.setattr(Zlib, "prime", another_build)
    with pytest.warns(ModelWarning, match="learnt again"):
        loaded = compsent.load(tmp_path / "m")
    fresh = TextClassifier("zlib").fit(texts, labels)
    assert np.array_equal(loaded.predict_proba(unseen), fresh.predict_proba(unseen))


@pytest.mark.parametrize("backend", ["zlib:shard=auto", "ck:k=inf"])
def test_options_come_back_as_given_from_strict_json(backend, demo, tmp_path):
    trained = TextClassifier(backend, protocol="paper").fit(demo.texts[:20], demo.labels[:20])
    trained.save(tmp_path / "m")
    assert compsent.load(tmp_path / "m").backend == backend
    json.loads(zipfile.ZipFile(tmp_path / "m").read("compsent.json"), parse_constant=pytest.fail)


@pytest.mark.parametrize("backend", ["zlib", "mix", "romip"])
def test_a_version_1_model_can_be_saved_again(backend, tmp_path):
    old = compsent.load(FIXTURES / f"v1/{backend}.model")
    old.save(tmp_path / "m")
    assert np.array_equal(
        compsent.load(tmp_path / "m").predict_proba(TEXTS), old.predict_proba(TEXTS)
    )


def test_a_version_1_codec_over_its_budget_keeps_its_sample(tmp_path):
    change = with_header("options", lambda options: options | {"budget": 9000})
    loaded = compsent.load(rewritten(tmp_path / "m", change, FIXTURES / "v1/zlib.model"))
    assert loaded.predict_proba(TEXTS[:2])[:, 1] == pytest.approx(
        [0.999909, 0.022025], abs=1e-5
    )  # as 0.1.0


@pytest.mark.parametrize(
    ("backend", "as_released"),
    [("lzma", 0.946422), ("brotli", 0.996285), ("zstd", 0.979517), ("ppmd", 0.998807)],
)
def test_a_version_1_codec_keeps_its_shards(backend, as_released, tmp_path):
    def change(members):
        members = with_header("backend", lambda _: backend)(members)
        return with_header("options", lambda _: {})(members)

    loaded = compsent.load(rewritten(tmp_path / "m", change, FIXTURES / "v1/zlib.model"))
    assert loaded.predict_proba(TEXTS[:1])[0, 1] == pytest.approx(as_released, abs=1e-5)


@pytest.mark.filterwarnings("error:.*learnt again")
@pytest.mark.parametrize("backend", ["ppmd", "fk+ppmd"])
@pytest.mark.parametrize("multi_label", [False, True])
def test_a_model_keeps_its_shards_when_a_codec_is_retuned(
    backend, multi_label, demo, tmp_path, monkeypatch
):
    labels = [[label] for label in demo.labels] if multi_label else demo.labels
    trained = TextClassifier(backend).fit(demo.texts, labels)
    trained.save(tmp_path / "m")
    expected = trained.predict_proba(TEXTS)
    monkeypatch.setattr(Ppmd, "auto_least", 1000)
    monkeypatch.setattr(Ppmd, "auto_count", 1)
    compsent.load(tmp_path / "m").save(tmp_path / "again")
    assert np.array_equal(compsent.load(tmp_path / "again").predict_proba(TEXTS), expected)


@pytest.mark.filterwarnings("error:.*learnt again")
def test_a_version_2_ppmd_model_is_not_cut(demo, tmp_path):
    def as_format_2(members):
        header = json.loads(members["compsent.json"])
        del header["sharding"]
        header |= {"format": 2, "options": {}}
        return members | {"compsent.json": json.dumps(header)}

    uncut = TextClassifier("ppmd:shard=none").fit(demo.texts, demo.labels)
    uncut.save(tmp_path / "new")
    loaded = compsent.load(rewritten(tmp_path / "old", as_format_2, tmp_path / "new"))
    assert np.array_equal(loaded.predict_proba(TEXTS), uncut.predict_proba(TEXTS))


@pytest.mark.parametrize("limits", [{"auto_count": 10**9}, {"auto_least": 1}, {"auto_budget": "x"}])
def test_limits_that_would_make_endless_shards_are_refused(limits, tmp_path):
    change = with_header("sharding", lambda stored: stored | limits)
    with pytest.raises(InputError, match="damaged"):
        compsent.load(rewritten(tmp_path / "m", change, FIXTURES / "v3/ppmd.model"))
