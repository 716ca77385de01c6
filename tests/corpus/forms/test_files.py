import gzip
import io
import json
import sys

import pytest

from compsent.corpus import read_corpus, stream_texts
from compsent.corpus.forms import files

RUSSIAN = [("Очень хороший фильм, советую всем", "да"), ("Скучно и слишком долго", "нет")] * 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1251", "koi8-r"])
def test_encodings(save, pairs, encoding):
    assert pairs(save([("text", "label"), *RUSSIAN], encoding=encoding)) == RUSSIAN


@pytest.mark.parametrize(("encoding", "word"), [("utf-8", "привет"), ("cp1252", "a café’s cliché")])
def test_an_encoding_that_shows_late(save, encoding, word):
    path = save(
        "text,label\n" + f"{'plain words ' * 100},a\n" * 1000 + f"{word},b\n", "a", encoding
    )
    assert read_corpus(path).texts[-1] == list(stream_texts(path))[-1] == word


def test_a_given_encoding_overrides(save, pairs, refusal):
    path = save([("text", "label"), *RUSSIAN], encoding="cp1251")
    assert pairs(path, encoding="latin-1")[0][1] == "äà"
    assert "line 2 is not valid utf-8" in refusal(path, encoding="utf-8")
    assert "unknown encoding" in refusal(path, encoding="russian")


def test_one_bad_byte_does_not_garble_the_rest(save, refusal):
    path = save(save(RUSSIAN).read_bytes() + b"caf\xe9 noir,x\n")
    assert "line 7 is not valid utf-8" in refusal(path)


def test_nor_does_it_garble_a_single_accent(save, refusal):
    assert "line 2 is not valid" in refusal(save("a café,x\n".encode() + b"caf\xe9 noir,y\n"))


@pytest.mark.parametrize("text", ["\x1b[31mred\x1b[0m", "C +AGE- and +AOk-", "a \ufffd here"])
def test_valid_utf8_is_never_taken_for_anything_else(save, pairs, text):
    assert pairs(save([("text", "label"), (text, "x"), ("b", "y")]))[0] == (text, "x")


def test_gzip_and_standard_input(save, pairs, reviews, monkeypatch):
    packed = gzip.compress(save(reviews).read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert pairs(save(packed, "a.csv.gz")) == pairs("-") == reviews
    assert not sys.stdin.closed


def test_the_form_is_told_by_content(save, pairs):
    lines = "\n".join(json.dumps({"text": t, "label": t}) for t in "ab")
    assert pairs(save(lines, "a.txt")) == [("a", "a"), ("b", "b")]
    assert pairs(save("__label__x a, b\nc __label__y\n")) == [("a, b", "x"), ("c", "y")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"text,label\n", "is empty"),
        (bytes(range(256)) * 4, "is not text"),
        (gzip.compress(b"a,b\n" * 99)[:-9], "cut off"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"% shop\n@RELATION shop\n@data\n'a',b\n", "is ARFF"),
        (b'version: "3.1"\nnlu:\n- intent: praise\n', "is Rasa YAML"),
        (b'<?xml version="1.0"?>\n<a/>\n', "is XML"),
        (b"PAR1\x15 and no more", "cut off"),
    ],
)
def test_bad_files(save, refusal, content, message):
    path = save(content, "data")
    assert message in refusal(path)
    assert str(path) in refusal(path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("limit", "unit"), [("MAX_BYTES", "bytes"), ("MAX_LINES", "lines")])
def test_limits(save, refusal, monkeypatch, pack, limit, unit):
    monkeypatch.setattr(files, limit, 1000)
    assert f"limit of 1,000 {unit}" in refusal(save(pack(b"a,b\n" * 2000)))
