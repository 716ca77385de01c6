"""Labels that are not simply a column: those of labelling tools, and one-hot columns."""

from collections.abc import Sequence
from typing import Any

from compsent.corpus import names
from compsent.corpus.cells import counted, filled, listed, map_distinct, quoted, spell
from compsent.corpus.tables import DataTable
from compsent.errors import InputError


def add_tool_labels(table: DataTable, notes: list[str]) -> list[str]:
    """Give a labelling tool's export its label columns, and name them. Other tables have none."""
    return _label_studio(table, notes) or _doccano(table) or _prodigy(table) or _spacy(table)


def add_column(table: DataTable, name: str, cells: list[Any]) -> str:
    """A new column, under this name unless the source has it."""
    while name in table.columns:
        name += "'"
    table.columns[name] = cells
    return name


def one_hot(table: DataTable, columns: Sequence[str], prefix: str = "") -> list[list[str] | None]:
    """For each row, the columns that say yes. None where they are all empty."""
    labels = [name.removeprefix(prefix) for name in columns]
    answers = zip(*(_answers(table, name) for name in columns), strict=True)

    def chosen(row: tuple[bool | None, ...]) -> list[str] | None:
        is_empty = set(row) == {None}
        return None if is_empty else [label for label, yes in zip(labels, row, strict=True) if yes]

    return map_distinct(chosen, list(answers))


def _answers(table: DataTable, name: str) -> list[bool | None]:
    cells = [spell(cell).strip().lower() for cell in table.columns[name]]

    def answer(cell: str) -> bool | None:
        words = {"true": "1", "yes": "1", "x": "1", "false": "0", "no": "0"}
        try:
            value = float(words.get(cell, cell or "nan"))
        except ValueError:
            value = -1
        if value < 0 or value > 1:
            raise InputError(
                f"{table.place(cells.index(cell))}: {quoted(name)} holds {quoted(cell)}, but"
                " several label columns must hold 0 or 1; mend it, or give --label-column once"
            )
        return value >= 0.5 if value == value else None

    return map_distinct(answer, cells)


def _spacy(table: DataTable) -> list[str]:
    """`cats` gives each label a number from 0 to 1. A lone label makes two classes."""
    columns = [name for name in table.columns if "cats." in name]
    prefix = columns[0][: columns[0].index("cats.") + len("cats.")] if columns else ""
    if prefix != "cats." and not prefix.endswith(".cats."):
        return []
    labels = one_hot(table, columns, prefix)
    if len(columns) == 1:
        other = [f"not {columns[0].removeprefix(prefix)}"]
        labels = [other if found == [] else found for found in labels]
    return [add_column(table, "cats", labels)]


def _doccano(table: DataTable) -> list[str]:
    """Its first releases list an object for each label. Later ones write plain lists."""
    tasks = [_objects(cell) for cell in table.columns.get("annotations", [])]
    found = [annotation for task in tasks for annotation in task]
    if not found or not all("label" in each and "start_offset" not in each for each in found):
        return []
    return [add_column(table, "label", [[each["label"] for each in task] for task in tasks])]


def _prodigy(table: DataTable) -> list[str]:
    """`accept` lists the options chosen, or `answer` says whether the row's `label` applies."""
    answers = table.columns.get("answer", [])
    if not answers or not {"accept", "reject", "ignore"}.issuperset(filled(answers)):
        return []
    answers[:] = [None if answer == "ignore" else answer for answer in answers]
    if options := table.columns.get("accept"):
        rows = zip(options, answers, strict=True)
        options[:] = [chosen if answer == "accept" else None for chosen, answer in rows]
        return ["accept"]
    return ["answer"] if "reject" in answers or "label" not in table.columns else ["label"]


def check_one_question(table: DataTable, answers: list[str], questions: list[str]) -> None:
    """Prodigy's answers are classes only if every row was asked about the same label."""
    if "reject" in answers and len(asked := sorted(set(filled(questions)))) > 1:
        raise InputError(
            f"{table.source} accepts or rejects several labels ({listed(map(quoted, asked), 4)});"
            f" take one with --where label={asked[0]}, or the accepted rows with"
            " --where answer=accept --label-column label"
        )


def _label_studio(table: DataTable, notes: list[str]) -> list[str]:
    """A column for each question asked, and one for a second annotator's answers."""
    tasks = table.columns.get("annotations") or table.columns.get("completions") or []
    answers = [_task_answers(task) for task in tasks]
    columns = []
    for question in dict.fromkeys(question for task in answers for question in task):
        given = [task.get(question, [None]) for task in answers]
        columns.append(add_column(table, question, [each[0] for each in given]))
        if differing := [i for i, each in enumerate(given) if each.count(each[0]) < len(each)]:
            second = add_column(table, f"{question} 2", [each[:2][-1] for each in given])
            notes.append(
                f"Annotators differ on {quoted(question)} in {counted(len(differing), 'task')},"
                f" from {table.row(differing[0])}. The ground truth, or else the first answer,"
                f" is taken; {quoted(second)} holds the next."
            )
    usual = [name for name in columns if names.head_word(name) in names.LABEL]
    return usual or columns


def _task_answers(annotations: Any) -> dict[str, list[Any]]:
    """For each question, what each annotator answered for the whole text."""
    kept = [a for a in _objects(annotations) if not a.get("was_cancelled") and not a.get("skipped")]
    answers: dict[str, list[Any]] = {}
    for annotation in sorted(kept, key=lambda annotation: not annotation.get("ground_truth")):
        for result in _objects(annotation.get("result")):
            kind, value = result.get("type"), result.get("value")
            is_choice = kind in ("choices", "rating", "taxonomy") and isinstance(value, dict)
            if is_choice and value and "start" not in value:
                answer = value.get(kind)
                if kind == "taxonomy" and isinstance(answer, list):
                    answer = [" > ".join(filled(path)) for path in answer if isinstance(path, list)]
                answers.setdefault(spell(result.get("from_name")) or "label", []).append(answer)
    return answers


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
