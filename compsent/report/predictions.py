"""A model's predictions and explanations, for people and for programs."""

from typing import TYPE_CHECKING, Any

from compsent.report.escaping import printable
from compsent.report.records import Record
from compsent.report.table import Column, Table
from compsent.training.explanation import Explanation
from compsent.training.pipeline import Predictions

if TYPE_CHECKING:
    from rich.text import Text

MOST_CLASSES_SHOWN = 5
_COLOURS = ("green", "red", "blue", "magenta", "cyan")


def line(record: Record) -> str:
    """The label, the likeliest classes, and the strength, with tabs between them."""
    chances = record["probabilities"].items()
    given = record["labels"] if "labels" in record else [record["label"]]
    labels = "|".join(str(label) for label in given if label is not None) or "-"
    cells = [labels, *(f"{k}={p:.3f}" for k, p in chances)]
    if "strength" in record:
        cells += [f"strength={record['strength']:+.3f}", f"towards={record['towards']}"]
    if "file" in record:
        cells.append(f"file={record['file']}")
    return "\t".join(map(printable, cells)) + "\n"


def classes_to_show(predictions: Predictions, positive: int | None) -> list[int]:
    """The likeliest classes of one text; of two, the positive one first, so that it is green."""
    if positive is not None:
        return [positive, 1 - positive]
    return [int(c) for c in (-predictions.probabilities[0]).argsort()[:MOST_CLASSES_SHOWN]]


def coloured(explanation: Explanation, shown: list[int]) -> "Text":
    """The text in the colours of the classes that its characters speak for, and a legend."""
    from rich.text import Text

    colours, result = dict(zip(shown, _COLOURS, strict=False)), Text()
    for characters, favoured, level in explanation.runs(levels=3):
        styles = ("", "{}", "bold {}", "bold reverse {}")
        style = styles[level].format(colours[favoured]) if favoured in colours else ""
        result.append("\n".join(map(printable, characters.split("\n"))), style)
    result.append("\n\nspeaks for:", "dim")
    for position, colour in colours.items():
        result.append(" " + printable(str(explanation.classes[position])), f"bold {colour}")
    return result


def strongest(
    explanation: Explanation, shown: list[int], top: int, higher_is_better: bool
) -> Table:
    """The strongest contexts, and then the rest, so that each column adds up to its score."""
    contexts, base = explanation.contexts, explanation.base

    def row(name: str, parts: Any, **more: Any) -> dict[str, Any]:
        return {"context": name, **more, **{f"class{c}": float(parts[c]) for c in shown}}

    rows = [
        row(f'"{c.text}"', c.parts, count=c.count, speaks_for=explanation.classes[c.speaks_for])
        for c in contexts[:top]
    ]
    if rest := contexts[top:]:
        rows.append(row(f"{len(rest):,} others", sum(c.parts for c in rest)))
    if contexts and base.any():
        rows.append(row("base", base))
    rows.append(row("score", sum((c.parts for c in contexts), base)))
    rows += [
        row(f"from {name} ({share:.0%})", explanation.members[name])
        for name, share in explanation.shares.items()
    ]
    columns = [
        Column("context", "context"),
        Column("count", "times", "{:,}"),
        Column("speaks_for", "speaks for"),
        *(Column(f"class{c}", str(explanation.classes[c]), "{:.4f}") for c in shown),
    ]
    return Table(columns, rows, notes=[f"{'Higher' if higher_is_better else 'Lower'} is better."])


def explanation_document(explanation: Explanation) -> dict[str, Any]:
    """Every context, for `--format json`."""
    names = [str(label) for label in explanation.classes]
    members = {
        name: {
            "share": share,
            "parts": dict(zip(names, explanation.members[name].tolist(), strict=True)),
        }
        for name, share in explanation.shares.items()
    }
    return {
        "text": explanation.text,
        **({"members": members} if members else {}),
        "base": dict(zip(names, explanation.base.tolist(), strict=True)),
        "contexts": [
            {
                "context": context.text,
                "count": context.count,
                "speaks_for": explanation.classes[context.speaks_for],
                "parts": dict(zip(names, context.parts.tolist(), strict=True)),
            }
            for context in explanation.contexts
        ],
    }
