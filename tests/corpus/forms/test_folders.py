import shutil

import pytest

from compsent.corpus import read_corpus, stream_rows


@pytest.mark.parametrize(
    "contents",
    [
        {"neg/1.txt": "a", "neg/2": "b", "neg/.DS_Store": b"\0", "pos/x/1.txt": "c", "README": "-"},
        {"all/neg/1.txt": "a", "all/neg/2.txt": "b", "all/pos/1.txt": "c", "list.txt": "-"},
        {"rt.neg": "a\nb\n", "rt.pos": "c", "rt.README.1.0": "-"},
        {"neg_reviews.txt": "a\r\n\r\nb", "pos_reviews.txt": "c\n"},
        {"neg.csv": "text\na\nb\n", "pos.jsonl": '{"text": "c"}'},
        {"neg.txt": "a\nb\n", "pos.txt": "c", "labels.txt": "n\np\nq", "x.py": "", "n.json": "{}"},
        {"all.csv": "text,label\na,neg\nb,neg\nc,pos\n", "docs/a.md": "-", "src/b.py": "-"},
        {"w1.csv": "text,intent\na,neg\nb,neg\n", "w2.csv": "Intent,Body\npos,c\n"},
        {"one.txt": "a\tneg\nb\tneg\n", "two.txt": "c\tpos\n"},
        {"en/a.csv": "text,topic\na,neg\nb,neg\n", "fr/a.csv": "text,topic\nc,pos\n"},
        {"may/a.txt": "a\tneg\nb\tneg\n", "may/b.txt": "", "sep/a.txt": "c\tpos\nc\t"},
        {"texts.txt": "a\nb\nc\n", "labels.txt": "neg\nneg\npos\n\n"},
        {"X.csv": ",Review\n0,a\n1,b\n2,c\n", "y.csv": ",sentiment\n0,neg\n1,neg\n2,pos\n"},
        {"part1.csv": "text,label\na,neg\nb,neg\n", "part2.csv": "text,label\nc,pos\n"},
    ],
)
def test_layouts(folder, pairs, contents):
    path = folder(contents)
    archive = shutil.make_archive(path, "zip", path.parent, path.name)
    assert pairs(path) == pairs(archive) == [("a", "neg"), ("b", "neg"), ("c", "pos")]


@pytest.mark.parametrize(
    "contents",
    [
        {"test/x/1": "a", "train/x/1": "b", "train/z/1": "c", "train/unsup/1": "-", "vocab": "-"},
        {"test/x.txt": "a\n\n", "train/x.txt": "b\n", "train/z.txt": "c\n"},
        {"test_x.txt": "a\n", "train_x.txt": "b\n", "train_z.txt": "c\n"},
        {"x/test.txt": "a\n", "x/train.txt": "b\n", "z/train.txt": "c\n"},
        {"news-test/x/1": "a", "news-train/x/1": "b", "news-train/z/1": "c"},
        {"test.csv": "text,tag\na,x\n", "train.csv": "text,tag\nb,x\nc,z\n", "tags.json": '["x"]'},
        {
            **{"test_text.txt": "a\n", "test_labels.txt": "x\n", "mapping.txt": "0\tx\n1\tz\n"},
            **{"train_text.txt": "b\nc\n", "train_labels.txt": "x\nz\n"},
        },
        {"r.test.csv": "text,label\na,x\n", "r.train.csv": "text,label\nb,x\nc,z\n"},
        {"test.txt": "__label__x a\n", "train.txt": "__label__x b\n__label__z c\n"},
    ],
)
def test_train_and_test(folder, contents):
    corpus = read_corpus(folder(contents))
    assert [text.strip() for text in corpus.texts] == ["a", "b", "c"]
    assert (corpus.labels, corpus.split) == (["x", "x", "z"], ["test", "train", "train"])


def test_what_is_skipped_is_told(folder):
    corpus = read_corpus(folder({"x/1": "a", "x/2": "", "y/1": "b", "unsup/1": "c", "list": "d"}))
    assert corpus.notes[2:] == [
        "Skipped, as no part of the corpus: list, unsup.",
        "Skipped 1 row with no text (x/2).",
    ]


def test_short_files_share_the_evidence_of_their_encoding(folder):
    texts = ["Да", "Очень хороший фильм, советую посмотреть всем", "Скучно"]
    contents = {"a/1": texts[0].encode("cp1251"), "a/2": texts[1].encode("cp1251"), "b/1": texts[2]}
    assert read_corpus(folder(contents)).texts == texts


def test_numbered_files_are_documents_not_classes(folder, refusal):
    path = folder({f"{i:02}.txt": f"first line\nsecond line {i}" for i in range(40)})
    assert len(read_corpus(path, labelled=False)) == 40
    assert "no evident label" in refusal(path)


def test_a_binary_file_is_named(folder, refusal):
    assert "2.bin is not text" in refusal(folder({"a/1": "a", "b/2.bin": bytes(range(256))}))


def test_only_blank_lines(folder, refusal):
    assert "is empty" in refusal(folder({"a.csv": "text,label\n\n,\n"}))


def test_a_class_may_be_called_train(folder):
    corpus = read_corpus(folder({"bus/1": "a", "bus/2": "b", "train/1": "c"}))
    assert (corpus.classes, corpus.split) == ({"bus": 2, "train": 1}, None)


def test_a_list_of_classes_beside_a_table_is_no_part_of_it(folder, labelled):
    corpus = read_corpus(folder({"all.csv": labelled, "names.csv": "neg,0\npos,1\n"}))
    assert len(corpus) == 12
    assert corpus.notes[-1] == "Skipped, as no part of the corpus: names.csv."


def test_parallel_files_must_agree(folder, refusal):
    short = folder({"text.txt": "a\nb\nc\n", "labels.txt": "x\nx\ny\ny\n"}, "short")
    assert "has 4 labels, but" in refusal(short)
    mixed = folder({"X.csv": "id,text\n1,a\n2,b\n", "y.csv": "id,label\n2,x\n1,y\n"}, "mixed")
    assert "y.csv, line 2: 'id' is not that of the same row" in refusal(mixed)


def test_documents_come_in_natural_order_with_their_names(folder):
    path = folder({"1.txt": "a\nb", "10.txt": '{"c', "2.txt": "d"})
    assert [(row.place, row.text) for row in stream_rows(path)] == [
        ("1.txt", "a\nb"),
        ("2.txt", "d"),
        ("10.txt", '{"c'),
    ]


def test_a_zip_of_one_table(folder, pairs, labelled):
    path = folder({"messages": "".join(f"{b}\t{a}\n" for a, b in labelled), "readme": "-"})
    assert pairs(shutil.make_archive(path, "zip", path)) == labelled


def test_a_zip_is_refused_by_its_unpacked_size(folder, refusal, monkeypatch):
    path = folder({"a.csv": "a,b\n" * 1000})
    monkeypatch.setattr("compsent.corpus.forms.members.MAX_BYTES", 1000)
    assert "limit of 1,000 bytes" in refusal(shutil.make_archive(path, "zip", path))
