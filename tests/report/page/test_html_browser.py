import random
import re
import shutil
import subprocess
from collections import Counter
from string import ascii_lowercase

import pytest

import compsent
from compsent.evaluation.bench.benchmark import benchmark
from compsent.evaluation.bench.payload import Payload, Portion
from compsent.evaluation.entries import Entry, entries
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.results import Failure
from compsent.evaluation.running import Resources
from compsent.report.page.outputs import write_report
from compsent.training.method import Method

SCRIPT = "</text></svg><script>window.ran=1</script>"
HANDLER = '"><svg onload="window.ran=1"><img src=missing.png onerror="window.ran=1">'
LABELS = [SCRIPT, HANDLER, "$x$", "_a", "好评", "\u202eabc\x1b\x00\uffff", "{{ 7 * 7 }}", "W" * 300]


def noisy(labels, size, tail="", **more):
    """Texts whose words mostly, but not always, go with their label."""
    chance = random.Random(0)
    targets = [n % len(labels) for n in range(size)]
    topics = [t if chance.random() < 0.8 else chance.randrange(len(labels)) for t in targets]
    texts = [
        f"{ascii_lowercase[t % 26] * 9}{t // 26} {chance.randrange(99)} {tail}" for t in topics
    ]
    split = ["train"] * (size // 2) + ["test"] * (size // 2)
    return compsent.Corpus(texts, [labels[t] for t in targets], split=split, **more)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def pages(browser, tmp_path_factory, demo):
    folder = tmp_path_factory.mktemp("pages")
    corpus = noisy(
        LABELS, 240, f"{SCRIPT} \u202e\x07 {'w' * 700}", name=f"</title>{SCRIPT}{'N' * 99}"
    )
    backends = {label: compsent.create("fk:order=4") for label in LABELS}
    awkward = compsent.compare(corpus, backends, jobs=1)
    awkward.rows.append(Failure(Entry("broken", compsent.create("zlib")), HANDLER + "E" * 300))
    awkward.report(folder / "awkward.html")
    (folder / "notebook.html").write_text(f"<meta charset=utf-8>{awkward._repr_html_()}", "utf-8")

    many = noisy([f"class number {n}" for n in range(23)], 460)
    compsent.compare(many, "fk:order=1..19", jobs=1).report(folder / "crowded.html")

    widest = noisy([f"{'W' * 12} {n} {'W' * 12}" for n in range(34)] + list("012345"), 800)
    compsent.compare(widest, "fk:order=4/10", jobs=1).report(folder / "widest.html")

    experiment = Experiment.design(demo, None, Method(), 2, 0)
    codecs = entries("zlib:level=1/9")
    payload = Payload(demo.name, [Portion.of_corpus(demo)])
    found = benchmark(payload, codecs, Resources(1), experiment, repeats=2)
    write_report(found, folder / "bench.html", "compsent bench")
    return folder


@pytest.fixture
def visit(browser, pages):
    """Open a page and unfold it, with its own security policy off so that escaping is tested."""
    context = browser.new_context(bypass_csp=True, offline=True)

    def open_page(name, width=1100, *, unfold=True):
        page, events, address = context.new_page(), [], (pages / f"{name}.html").as_uri()
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(event))
        page.on("request", lambda request: request.url == address or events.append(request))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        if unfold:
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        return page, events

    yield open_page
    context.close()


@pytest.mark.parametrize("name", ["awkward", "crowded", "bench", "notebook"])
def test_a_page_is_inert_and_fits_a_phone(visit, name):
    page, events = visit(name, width=375)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate("window.ran") is None
    assert page.locator("script, img, [onload], [onerror]").count() == 0
    assert events == []


def test_users_text_reads_as_it_was_written(visit):
    page, _ = visit("awkward")
    spelt_out = {
        label.replace("\u202eabc\x1b\x00\uffff", r"\u202eabc\x1b\x00\uffff") for label in LABELS
    }
    assert set(page.locator("#classes tbody th").all_text_contents()) == spelt_out
    assert spelt_out < set(page.locator("#ranking tbody th").all_text_contents())
    assert {"$x$", "_a", "好评"} < set(page.locator("#classes svg text").all_text_contents())
    assert SCRIPT in page.title()
    assert SCRIPT + r" \u202e\x07" in page.locator("details blockquote").first.text_content()
    assert HANDLER in page.locator(".alert").text_content()


def test_a_crowded_page_keeps_every_matrix_and_every_link_leads_somewhere(visit):
    page, _ = visit("crowded")
    assert page.locator(".confusion tbody td").count() == 19 * 23 * 23
    assert page.locator("#confusion > div .confusion").count() == 1  # the others are folded away
    assert page.locator(".pairwise tbody td:not(.self)").count() == 19 * 18
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    links = page.evaluate("[...document.querySelectorAll('nav a')].map(a => a.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert set() < set(links) <= set(ids)


ROWS = """[...document.querySelectorAll('.matrix tbody tr')].map(
    row => [...row.cells].map(cell => cell.textContent).join(''))"""


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext, of Poppler")
@pytest.mark.parametrize(("name", "rows"), [("crowded", 19 * 23 + 19), ("widest", 2 * 2 * 40 + 2)])
def test_every_matrix_column_reaches_the_pdf_folded_or_not(visit, name, rows):
    page, _ = visit(name, width=703, unfold=False)  # A4, less its margins
    expected = Counter("".join(row.split()) for row in page.evaluate(ROWS))
    assert expected.total() == rows
    pdf = page.pdf(format="A4")
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=pdf).decode()
    printed = "".join(text.split())
    assert [row for row, times in expected.items() if printed.count(row) < times] == []
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 703  # so none was shrunk


def test_columns_are_headed_by_the_labels_themselves(visit):
    page, _ = visit("widest")
    headings = page.locator("#confusion > div .confusion thead th").all_text_contents()
    assert headings[:6] == list("012345")
    assert len(set(headings)) == 40


@pytest.mark.parametrize(("media", "is_dark"), [("screen", True), ("print", False)])
def test_a_dark_screen_gets_a_dark_page_and_dark_charts(visit, media, is_dark):
    page, _ = visit("bench")
    page.emulate_media(color_scheme="dark", media=media)

    def is_light(selector, style):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{style}")
        return sum(map(int, re.findall(r"\d+", colour))) > 384

    assert is_light("body", "color") is is_light("svg text", "fill") is is_dark
    assert is_light("body", "backgroundColor") is is_light("svg path", "fill") is not is_dark
