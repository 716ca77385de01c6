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


def test_several_labels_a_line(shared):
    corpus = read_corpus(shared / "as-saved" / "fasttext_cooking.valid")
    assert (len(corpus), corpus.labels[0]) == (300, ["equipment", "cast-iron"])


def test_a_list_may_be_empty(corpora):
    corpus = read_corpus(corpora / "nlupp_banking.jsonl.gz")
    assert (len(corpus), len(corpus.classes), [] in corpus.labels) == (2071, 48, True)


def test_polarity_has_its_official_folds(corpora, monkeypatch):
    monkeypatch.setenv("COMPSENT_CACHE", str(corpora / "archives"))
    monkeypatch.setenv("COMPSENT_MIRROR", "nowhere://")
    named, copy = read_corpus("polarity"), read_corpus(corpora / "polarity.jsonl.gz")
    assert (named.texts, named.labels, named.folds) == (copy.texts, copy.labels, copy.folds)
