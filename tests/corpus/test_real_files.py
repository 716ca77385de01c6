import pytest

from compsent.corpus import read_corpus


@pytest.mark.parametrize(
    ("name", "sizes", "phrase"),
    [
        ("uci_imdb_labelled.txt", [500, 500], "\x85"),
        ("earphones_AllProductReviews.csv", [143, 67, 113, 171, 163], "battery"),
        ("ru_phones_rated_reviews.csv", [42, 30, 66, 150, 641], "экран"),
        ("ru_kinopoisk_reviews_4.xlsx", [4, 35, 4], "фильм"),
        ("ru_kinopoisk_cp1251", [25, 25], "фильм"),
        ("rt-polarity", [5331, 5331], "cliché"),
    ],
)
def test_files_as_people_saved_them(shared, name, sizes, phrase):
    corpus = read_corpus(shared / "as-saved" / name)
    assert list(corpus.classes.values()) == sizes
    assert any(phrase in text for text in corpus.texts)


def test_multi_label_data_is_refused(shared, refusal):
    message = refusal(shared / "as-saved" / "fasttext_cooking.valid")
    assert "line 1 has several labels" in message
    assert "multi-label data is not supported" in message


def test_polarity_has_its_official_folds(corpora, monkeypatch):
    monkeypatch.setenv("COMPSENT_CACHE", str(corpora / "archives"))
    monkeypatch.setenv("COMPSENT_MIRROR", "nowhere://")
    named, copy = read_corpus("polarity"), read_corpus(corpora / "polarity.jsonl.gz")
    assert (named.texts, named.labels, named.folds) == (copy.texts, copy.labels, copy.folds)
