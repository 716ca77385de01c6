"""A table for a paper: LaTeX with booktabs."""

from collections.abc import Sequence

from compsent.report.escaping import printable

_SPELT = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # In braces, or the line break before one of these would take it for its own argument.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
    }
)


def escaped(text: str, *, bold: bool = False) -> str:
    """`text` with no meaning to LaTeX."""
    spelt = printable(text).translate(_SPELT).replace("--", "-{}-")
    return f"\\textbf{{{spelt}}}" if bold else spelt


def floating_table(
    alignment: str, lines: Sequence[Sequence[str]], caption: str, notes: Sequence[str]
) -> str:
    """`lines` are of escaped cells, and the first has the headings."""
    heading, *body = (" & ".join(line) + r" \\" for line in lines)
    parts = [
        r"\begin{table}[htbp] % needs \usepackage{booktabs}",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        *([f"\\caption{{{escaped(caption)}}}"] if caption else []),
        f"\\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        heading,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        *(f"\\par\\smallskip{{\\footnotesize {escaped(note)}\\par}}" for note in notes),
        r"\end{table}",
    ]
    return "\n".join(parts) + "\n"
