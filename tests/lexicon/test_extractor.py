import json
from pathlib import Path

import pytest

from compsent.errors import InputError
from compsent.lexicon.extractor import Extractor
from compsent.lexicon.features import word_features
from compsent.lexicon.reviews import Reviews

VERSION_1 = Path(__file__).with_name("extractor-v1.json")

REVIEWS = {
    "Очень скучный роман! Автор писал его в Москве целый год и каждую главу правил.": 2,
    "Скучный автор. Не прекрасный роман, и в каждой главе есть Москва и этот год.": 4,
    "Прекрасный роман! Каждая глава написана так, что читал его целый год в Москве.": 9,
    "Самый прекрасный автор. Читал быстро, очень быстро. Прекрасный!": 10,
    "Читал быстро. Скучный.": 5,
}
DESCRIPTIONS = ["Роман о Москве в десяти главах.", "Автор написал роман за год."]
NEWS = ["В Москве начался новый год.", "Глава города читал доклад.", "Цены быстро растут."]


@pytest.fixture(scope="module")
def reviews():
    return Reviews(list(REVIEWS), list(REVIEWS.values()), least=2)


def load(data):
    return Extractor.from_json(data, "saved.json")


def test_a_version_1_extractor_always_ranks_the_same(reviews):
    opinions = load(VERSION_1.read_bytes()).opinions(word_features(reviews, DESCRIPTIONS, NEWS))
    expected = {"прекрасный": 0.618347, "быстро": 0.585251, "автор": 0.26192, "москва": 0.100781}
    found = dict(zip(reviews.words, opinions, strict=True))
    assert {word: found[word] for word in expected} == pytest.approx(expected, abs=1e-6)


def test_it_finds_words_like_those_it_was_taught_and_survives_saving(reviews, tmp_path):
    features = word_features(reviews, DESCRIPTIONS, NEWS)
    extractor = Extractor.train(features, {"скучный": True, "москва": False, "год": False})
    ranked = [row["word"] for row in reviews.ranked(extractor.opinions(features))]
    assert set(ranked[:2]) == {"скучный", "прекрасный"}
    extractor.save(tmp_path / "saved")
    assert load((tmp_path / "saved").read_bytes()) == extractor


def test_training_needs_both_kinds_of_word(reviews):
    with pytest.raises(InputError, match="needs some of each"):
        Extractor.train(word_features(reviews), {"скучный": True, "table": False})


def test_a_missing_collection_is_named(reviews):
    with pytest.raises(InputError, match="give --news too"):
        load(VERSION_1.read_bytes()).opinions(word_features(reviews, DESCRIPTIONS))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer release"),
        ({"format": "other"}, "not an extractor"),
        ({"weights": {}}, "damaged"),
        ({"weights": {"rating variance": "1"}}, "damaged"),
        ({"intercept": float("nan")}, "damaged"),
    ],
)
def test_other_files_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        load(json.dumps(json.loads(VERSION_1.read_bytes()) | change).encode())


@pytest.mark.parametrize("data", [b"", b"[]", b"\x80\x04K\x01.", b'{"format": "compsent extr'])
def test_a_damaged_file_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        load(data)
