from compsent.corpus import read_corpus


def test_each_path_has_its_own_form_and_columns(save, pairs, labelled):
    paths = [
        save([("Meinung", "Urteil", "fold"), *((*row, 1) for row in labelled)], "a.csv"),
        save([row[::-1] for row in labelled], "b.tsv", delimiter="\t"),
        save('{"text": "c", "label": "POS", "split": "test"}', "c.jsonl"),
    ]
    corpus = read_corpus(paths)
    assert pairs(paths) == [*labelled, *labelled, ("c", "pos")]
    assert (corpus.folds, corpus.split) == (None, ["train"] * 24 + ["test"])
    assert corpus.place(12) == f"{paths[1]}, line 1"


def test_paths_of_bare_text_are_classes(save, folder, pairs):
    expected = [("a", "neg"), ("b", "neg"), ("c\nd", "pos")]
    assert pairs([save("a\n\nb\n", "rt.neg"), save("c\n", "rt.pos")]) == [
        *expected[:2],
        ("c", "pos"),
    ]
    neg, pos = folder({"1.txt": "a", "2.txt": "b"}, "neg"), folder({"1.txt": "c\nd"}, "pos")
    assert pairs([neg, pos]) == expected


def test_a_name_is_no_label_beside_real_ones(save, refusal, labelled):
    paths = [save(labelled, "a.csv"), save("one more text\n", "extra.txt")]
    assert "extra.txt has no evident label" in refusal(paths)
    assert "there twice" in refusal([paths[0], paths[0]])


def test_each_path_may_have_its_own_scale(save, refusal):
    paths = [save("text,stars\na,4\nb,9\n", "a.csv"), save("text,stars\nc,4\n", "b.csv")]
    assert "scales seem to differ" in refusal(paths, scale=2)
    corpus = read_corpus(paths, scale=2, source_scale=[10, 5])
    assert (corpus.labels, corpus.ratings) == (["1", "2", "2"], [4, 9, 8])
