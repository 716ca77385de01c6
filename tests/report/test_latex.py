import shutil
import subprocess

import pytest

from compsent.report.table import Column, Table

ODD = '[x]*a_b & 5% #1 $2 {3} ~^\\input{no} <>|" -- ±\n'
TABLE = Table(
    [Column("name", ODD), Column("size", "size", "{:.1%}", best=min), Column("hidden")],
    [{"name": ODD, "size": 0.5, "bold": ["name"]}, {"name": ODD, "size": 0.25}, {"name": "*"}],
    ODD,
    [ODD],
)


def test_the_best_is_bold_and_text_stays_text():
    text = TABLE.latex()
    assert r"& \textbf{25.0\%} \\" in text
    assert r"& 50.0\% \\" in text
    assert text.count(r"\textbf") == 2
    assert r"\input" not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_it_compiles(tmp_path):
    opening = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{opening}\n{TABLE.latex()}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
