import csv
import json

import pytest

import compsent
from compsent.backends.linear.opinions import read_lexicon

WORDS = {
    "positive": "great excellent perfect wonderful",
    "negative": "terrible awful dull",
    "neutral": "the it and with for on one week time",
}


@pytest.fixture
def words(tmp_path):
    rows = [f"{word},{label}" for label, some in WORDS.items() for word in some.split()]
    (tmp_path / "words.csv").write_text("\n".join(["word,label", *rows]))
    return "words.csv"


def test_ratings_alone_write_a_lexicon_that_romip_takes(cli, tmp_path):
    shown = cli("lexicon", "--output", "lexicon.csv").stdout
    with (tmp_path / "lexicon.csv").open() as file:
        weights = {row["word"]: float(row["opinion"]) for row in csv.DictReader(file)}
    assert list(weights.values()) == sorted(weights.values(), reverse=True)
    assert weights["great"] > 0.5 > weights["the"]
    assert f"The first 25 of {len(weights):,} words." in shown

    demo = compsent.read_corpus("demo")
    model = compsent.create("romip", lexicon=tmp_path / "lexicon.csv").fit(demo.texts, demo.labels)
    assert model.opinions.max() == weights[next(iter(weights))]


def test_an_extractor_is_saved_and_applied_to_another_domain(cli, tmp_path, words):
    (tmp_path / "news.txt").write_text("The vote is on for next week.\nIt rained for a time.\n")
    common = ["lexicon", "demo", "--news", "news.txt", "--format", "json", "--where"]
    trained = cli(*common, "domain=films", "--words", words, "--save-extractor", "films.json")
    assert "labelled neutral" in trained.stderr
    assert cli(*common, "domain=films", "--extractor", "films.json").stdout == trained.stdout

    applied = json.loads(cli(*common, "domain=kitchen", "--extractor", "films.json").stdout)
    weights = {row["word"]: row["opinion"] for row in applied["words"]}
    assert weights["great"] > weights["the"]
    assert "give --news" in cli("lexicon", "--extractor", "films.json", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--words", "words.csv", "--extractor", "x.json"], "give only one"),
        (["--save-extractor", "x.json"], "give --words"),
        (["--words", "words.csv", "--output", "words.csv"], "is an input"),
        (["--extractor", "words.csv"], "not an extractor"),
        (["--language", "klingon"], "such as en, ru or de"),
    ],
)
def test_bad_usage(cli, words, arguments, message):
    assert message in cli("lexicon", *arguments, status=2).stderr


def test_a_plain_list_is_all_opinion_words_and_json_output_is_a_lexicon_too(cli, tmp_path):
    (tmp_path / "plain.txt").write_text("great\nawful\nloved\nwaste of money\n")
    notes = cli("lexicon", "--words", "plain.txt", "--output", "lexicon.json").stderr
    assert "Learning from 3 opinion words" in notes
    assert "not one word: 1." in notes
    assert read_lexicon(str(tmp_path / "lexicon.json"), "en", "all")["great"] > 0


def test_a_word_list_with_more_columns(cli, tmp_path):
    (tmp_path / "list.csv").write_text("term;first;second\ngreat;1;1\nawful;0;1\nthe;0;0\n")
    assert "--word-columns" in cli("lexicon", "--words", "list.csv", status=2).stderr
    notes = cli("lexicon", "--words", "list.csv", "--word-columns", "term,second").stderr
    assert "Learning from 2 opinion words and 1 labelled 0." in notes


@pytest.mark.parametrize(("suffix", "start"), [("tsv", "word\topinion"), ("ndjson", '{"word": ')])
def test_the_suffix_names_the_form_in_python_too(suffix, start, tmp_path):
    found = compsent.opinion_words("demo", top=5)
    found.save(path := tmp_path / f"lexicon.{suffix}")
    assert path.read_text().startswith(start)
    assert read_lexicon(str(path), "en", "all")[found.words[0]["word"]] == found.words[0]["opinion"]
