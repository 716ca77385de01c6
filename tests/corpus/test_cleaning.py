import json
from dataclasses import asdict

import pytest

from compsent.corpus import Cleaning
from compsent.errors import InputError


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        (" One\r\nTwo\rThree\n", "one\ntwo\nthree"),
        ("Cafe\u0301\xa0noir", "café noir"),
        ("a<br /><BR>b<p class='x'>c</p>", "a\n\nb\nc"),
        ('so <b>go</b>od <a href="/x?a=1">here</a>', "so good here"),
        ("R&amp;D &lt;3 &#233;", "r&d <3 é"),
        ("half \ud83d", "half \ufffd"),
    ],
)
def test_cleans(text, clean):
    assert Cleaning()(text) == clean


@pytest.mark.parametrize(
    "text", ["<3 it >_<", "a < b and c > d", "a <b and c> d", "<grin>", "x?a=1&copy=2", "&odd;"]
)
def test_what_only_looks_like_html_is_text(text):
    assert Cleaning()(text) == text


def test_options():
    assert Cleaning("upper")("Straße") == "STRASSE"
    assert Cleaning("keep", "NFKC", strip_html=False)("<b>Ｇo") == "<b>Go"
    with pytest.raises(InputError, match="lower, upper or keep"):
        Cleaning("title")


def test_survives_json():
    cleaning = Cleaning("upper")
    assert Cleaning(**json.loads(json.dumps(asdict(cleaning)))) == cleaning
