import pytest

from compsent.corpus import read_corpus


@pytest.fixture
def folder(save, tmp_path):
    def write(contents):
        for name, content in contents.items():
            save(content, f"data/{name}")
        return tmp_path / "data"

    return write


@pytest.mark.parametrize(
    "contents",
    [
        {"neg/1.txt": "a", "neg/2": "b", "neg/.DS_Store": b"\0", "pos/x/1.txt": "c", "README": "-"},
        {"all/neg/1.txt": "a", "all/neg/2.txt": "b", "all/pos/1.txt": "c", "list.txt": "-"},
        {"rt.neg": "a\nb\n", "rt.pos": "c", "rt.README.1.0": "-"},
        {"neg_reviews.txt": "a\r\n\r\nb", "pos_reviews.txt": "c\n"},
        {"neg.csv": "id,text\n1,a\n2,b\n", "pos.jsonl": '{"text": "c"}'},
        {"part1.csv": "text,label\na,neg\nb,neg\n", "part2.csv": "text,label\nc,pos\n"},
    ],
)
def test_layouts(folder, pairs, contents):
    assert pairs(folder(contents)) == [("a", "neg"), ("b", "neg"), ("c", "pos")]


@pytest.mark.parametrize(
    "contents",
    [
        {"test/x/1": "a", "train/x/1": "b", "train/y/1": "c", "train/unsup/1": "-", "vocab": "-"},
        {"test/x.txt": "a\n\n", "train/x.txt": "b\n", "train/y.txt": "c\n"},
        {"r.test.csv": "text,label\na,x\n", "r.train.csv": "text,label\nb,x\nc,y\n"},
        {"test.txt": "__label__x a\n", "train.txt": "__label__x b\n__label__y c\n"},
    ],
)
def test_train_and_test(folder, contents):
    corpus = read_corpus(folder(contents))
    assert [text.strip() for text in corpus.texts] == ["a", "b", "c"]
    assert (corpus.labels, corpus.split) == (["x", "x", "y"], ["test", "train", "train"])


def test_what_is_skipped_is_told(folder):
    corpus = read_corpus(folder({"x/1": "a", "x/2": "", "y/1": "b", "unsup/1": "c", "list": "d"}))
    assert corpus.notes[2:] == [
        "Skipped, as no part of a class: unsup, list.",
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
