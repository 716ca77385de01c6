import json

REVIEWS = (
    "Shop;Review;Stars\n"
    "a;Good \x1b[31m[bold];5\na;good \x1b[31m[bold];1\na;Poor;2\na;So-so;4\nb;Fine;5\n"
)


def test_table(cli, tmp_path):
    (tmp_path / "r.csv").write_text(REVIEWS)
    done = cli("corpus", "r.csv")
    assert "Read 5 documents from r.csv (semicolon-separated; text: 'Review'" in done.stderr
    assert "Texts with conflicting labels: 1." in done.stdout
    assert "Good \\x1b[31m[bold]" in done.stdout


def test_reading_options(cli):
    options = ["--scale", "3", "--labels", "1,3", "--where", "shop=a", "--drop-duplicates"]
    figures = json.loads(cli("corpus", "-", *options, "--format", "json", stdin=REVIEWS).stdout)
    assert (figures["documents"], figures["classes"]) == (2, {"1": 1, "3": 1})


def test_unlabelled_text(cli):
    done = cli("corpus", "-", "--format", "csv", stdin="One, two\nThree\n")
    assert done.stdout.splitlines()[1].startswith("(all),2,13,")


def test_bad_input_is_one_line(cli):
    done = cli("corpus", "missing.csv", status=2)
    assert done.stderr == "error: missing.csv: no such file or folder; check the name\n"


def test_polarity_has_the_papers_size(cli, corpora):
    env = {"COMPSENT_CACHE": str(corpora / "archives"), "COMPSENT_MIRROR": "nowhere://"}
    figures = json.loads(cli("corpus", "polarity", "--format", "json", env=env).stdout)
    keys = ("documents", "characters", "min_characters", "max_characters")
    assert [figures[key] for key in keys] == [2000, 7_786_004, 91, 14_957]


def test_several_labels_a_row_are_described_and_refused_where_one_is_needed(cli, tmp_path):
    (tmp_path / "m.csv").write_text("text,tags\nx y,a;b\nx y,a\nz,\nw,b\n")
    options = ["m.csv", "--label-column", "tags", "--multi-label", ";"]
    figures = json.loads(cli("corpus", *options, "--format", "json").stdout)
    assert (figures["documents"], figures["per_class"]["b"]["documents"]) == (4, 2)
    assert figures["conflicts"][0]["labels"] == [["a", "b"], ["a"]]
    assert "several labels a document (line 2)" in cli("strength", *options, status=2).stderr
