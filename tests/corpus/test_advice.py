"""Each refusal's advice is followed, and works."""

import gzip
import io
import json
import re
import shlex
import zipfile

import pytest
import typer

from compsent.cli.groups import with_groups
from compsent.cli.reading import Reading
from compsent.errors import InputError

TEXTS = [f"review number {i} is here" for i in range(12)]


def table(header, *columns):
    """A header, and a row for each text, with cells from these cycles."""
    rows = ([text, *(cycle[i % len(cycle)] for cycle in columns)] for i, text in enumerate(TEXTS))
    return [header.split(","), *rows]


def lines(form, *labels):
    return "".join(
        form.format(text, labels[i % len(labels)]) + "\n" for i, text in enumerate(TEXTS)
    )


def zipped(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return data.getvalue()


GOOD = lines("{},{}", "a", "b")
PRODIGY = [
    {"text": text, "label": "AB"[i % 2], "answer": "reject" if i % 3 else "accept"}
    for i, text in enumerate(TEXTS)
]


@pytest.fixture
def read(save, tmp_path, monkeypatch):
    """Read `data`, then any `test`, with options as they are typed."""
    monkeypatch.chdir(tmp_path)
    app, found = typer.Typer(), []

    @app.command()
    @with_groups
    def command(test: str = "", describe: bool = False, *, reading: Reading):
        found.append(reading.read("data", labelled=not describe))
        if test:
            found.append(reading.read(test, like=found[-1]))

    def run(content, options=""):
        for name, own in (content if isinstance(content, dict) else {"data": content}).items():
            save(own, name)
        app(shlex.split(options), standalone_mode=False)
        return found[-1]

    return run


def refusal(read, content, options=""):
    with pytest.raises(InputError) as caught:
        read(content, options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("content", "options", "classes"),
    [
        (lines("{1} {0}", "sport", "tech"), "", 2),
        (json.dumps(PRODIGY), "", 2),
        (
            {"data": table("text,stars", [2, 9]), "t": table("text,stars", [1, 5])},
            "--test t --scale 2",
            2,
        ),
    ],
)
def test_options_work_as_the_message_spells_them(read, content, options, classes):
    message = refusal(read, content, options)
    remedies = re.findall(r"(?:--[a-z-]+ (?:'.'|[\w=]+) ?)+", message)
    assert remedies
    assert len(read(content, f"{options} {remedies[0]}").classes) == classes
    for other in remedies[1:]:
        assert len(read(content, f"{options} {other}")) > 0


@pytest.mark.parametrize(
    ("content", "options", "advice", "followed"),
    [
        (table("a,b,label", TEXTS, "xy"), "", "name it with --text-column", "--text-column b"),
        (table("a,b,label", TEXTS, "xy"), "", "for each", "--text-column a --text-column b"),
        (table("text,a,b", "xy", "xyz"), "", "name it with --label-column", "--label-column a"),
        (
            table("text,a,b", "01", "011"),
            "",
            "for each",
            "--label-column a --label-column b --describe",
        ),
        (table("", "xy", "xyz")[1:], "", "'column 2'", "--label-column 'column 2'"),
        (table("text,label,b", range(12), "xy"), "", "another column", "--label-column b"),
        (table("text,label,b", [0, 1 / 3], "xy"), "", "another column", "--label-column b"),
        (table("text,label,b", "x", "xy"), "", "another column", "--label-column b"),
        (table("text,b,label", TEXTS, "xy"), "--text-column c", "'b'", "--text-column b"),
        (table("text,label", "xy"), "--label-column 1 --text-column 1", "different", ""),
        (
            table("text,a,b", "01", "xy"),
            "--label-column a --label-column b",
            "once",
            "--label-column b",
        ),
        (table("text,label", "xy"), "--labels z", "choose from 'x', 'y'", "--labels x,y"),
        (table("text,label,domain", "xy", "bbd"), "--where b", "domain=books", "--where domain=b"),
        (table("text,stars", [1, 9]), "--scale 4", "2, 3 or 5", "--scale 2"),
        (table("text,stars", [1, 9]), "--source-scale 7", "5 or 10", "--source-scale 10"),
        (table("text,stars", [1, 9]), "--scale 2 --source-scale 5", "--source-scale", "--scale 2"),
        (GOOD, "--encoding russian", "try utf-8", "--encoding utf-8"),
        (
            GOOD.encode() + b"caf\xe9,a\n",
            "--encoding utf-8",
            "give --encoding",
            "--encoding cp1252",
        ),
        (GOOD.replace(" ", "\0"), "", "give --encoding", "--encoding utf-8"),
        (
            json.dumps([{"text": [t], "body": t, "label": i % 2} for i, t in enumerate(TEXTS)]),
            "",
            "name another column with --text-column",
            "--text-column body",
        ),
        (
            json.dumps([{"text": t, "label": [[0, 1]], "b": i % 2} for i, t in enumerate(TEXTS)]),
            "",
            "name another column with --label-column",
            "--label-column b",
        ),
        (
            {f"data/{name}.csv": table("text,id", range(12)) for name in ("fake", "true")},
            "",
            "'origin' holds the names",
            "--label-column origin",
        ),
    ],
)
def test_another_option_works(read, content, options, advice, followed):
    assert advice in refusal(read, content, options)
    assert len(read(content, followed).classes) == 2


@pytest.mark.parametrize(
    ("content", "advice", "followed"),
    [
        ("text,label\n", "a row for each document", "text,label\n" + GOOD),
        (lines("{}", ""), "add a column of them", GOOD),
        (lines("{},{}", "a"), "add another", GOOD),
        (table("text,label", ["NA"]), "fill them in", table("text,label", "ab")),
        (table("text,label", [0, 0.1111, 1]), "round it", table("text,label", [0, 0, 1])),
        (table("text,label", range(12)), "group its values", table("text,label", range(2))),
        (table("text,label", ["a", "b", "a|b"]), "one label a row", table("text,label", "aba")),
        (GOOD + "x,y,a\n", "put double quotes around", GOOD + '"x,y",a\n'),
        (GOOD + '"x\ny "z" w",a\n', "double those inside", GOOD + '"x\ny ""z"" w",a\n'),
        (
            table("text,label,fold", "ab", [1, 2, ""]),
            "fill it in",
            table("text,label,fold", "ab", "122"),
        ),
        (
            table("text,label,split", "ab", ["train", "x"]),
            "rename",
            table("text,label,s", "ab", "tx"),
        ),
        (f"é {GOOD}".encode() + b"\xe9,a\n", "mend it", f"é {GOOD}é,a\n"),
        ('["a", "x"]\n["b", }\n["c", "z"]\n', "remove it", '["a b c", "x"]\n["c d e", "z"]\n'),
        (
            '{"text": ["a", "b"], "label": [1]}',
            "every row",
            '{"text": ["a", "b"], "label": [1, 2]}',
        ),
        ("@relation r\n@data\n'a',b\n", "save it as CSV", GOOD),
        ("nlu:\n- intent: a\n", "or JSON Lines", lines('{{"text": "{}", "intent": "{}"}}', *"ab")),
        (gzip.compress(GOOD.encode())[:-9], "fetch it again", gzip.compress(GOOD.encode())),
        (zipped("a.csv", GOOD)[:-30], "fetch it again", zipped("a.csv", GOOD)),
        (zipped("a.csv", GOOD).replace(b"number 3", b"number 4"), "unpack it", GOOD),
        (zipped("mimetype", "a letter"), "as xlsx or CSV", GOOD),
        (
            {"data/text.txt": lines("{}", ""), "data/labels.txt": "a\nb\n" * 5},
            "give one for each",
            {"data/labels.txt": "a\nb\n" * 6},
        ),
        (
            {"data/X.csv": "id,text\n1,a\n2,b\n", "data/y.csv": "id,label\n2,x\n1,z\n"},
            "sort the two files alike",
            {"data/y.csv": "id,label\n1,z\n2,x\n"},
        ),
    ],
)
def test_a_change_to_the_file_works(read, content, advice, followed):
    assert advice in refusal(read, content)
    assert len(read(followed).classes) == 2


@pytest.mark.parametrize("joined", ["a|b", "a#b", "8,20"])
def test_the_separator_of_several_labels_is_spelt_out(read, joined):
    content = table("text,label", [*re.findall(r"\w+", joined), joined])
    advice = re.search("--multi-label '.'", refusal(read, content))[0]
    assert len(read(content, f"{advice} --describe").classes) == 2


def test_labels_that_exclude_each_other_are_single_labels(read):
    content = table("text,label", ["['a', 'c']", "['b']"])
    with pytest.raises(InputError, match=r"\(line 2\), and this needs one.*--labels"):
        read(content).check_single_label()
    assert read(content, "--labels a,b").labels[:2] == ["a", "b"]


def test_a_part_is_within_the_limits(read, monkeypatch):
    monkeypatch.setattr("compsent.corpus.labels.MAX_CLASSES", 2)
    assert "keep some with --labels" in refusal(read, table("text,label", "abc"))
    assert len(read(table("text,label", "abc"), "--labels a,c")) == 8
    monkeypatch.setattr("compsent.corpus.forms.files.MAX_LINES", 12)
    assert "use a part of it" in refusal(read, GOOD * 2)
    assert len(read(GOOD)) == 12
