"""Print docs/commands.md from the commands' own help. `make docs` runs this."""

import dataclasses
import inspect
from collections import Counter

import typer.main

from compsent.cli import app


def commands(group, parent=None):
    """The context of each command that runs."""
    context = group.context_class(group, parent, group.name or "compsent")
    children = getattr(group, "commands", {})
    if not children:
        yield context
    for child in children.values():
        yield from commands(child, context)


def groups_of(context):
    parameters = inspect.signature(inspect.unwrap(context.command.callback)).parameters.values()
    return [p.annotation for p in parameters if dataclasses.is_dataclass(p.annotation)]


def field_names(*groups):
    return {field.name for group in groups for field in dataclasses.fields(group)}


def listing(context, parameters):
    formatter = context.formatter_class(width=100)
    formatter.write_dl([parameter.get_help_record(context) for parameter in parameters])
    return f"```text\n{formatter.getvalue()}```\n"


def sections():
    contexts = list(commands(typer.main.get_command(app)))
    uses = Counter(group for context in contexts for group in groups_of(context))
    shared = {}  # each group of options that several commands take, as one of them lists it
    for context in contexts:
        command, groups = context.command, [g for g in groups_of(context) if uses[g] > 1]
        yield f"## {context.command_path}\n\n{command.help}\n"
        if own := [p for p in command.params if p.name not in field_names(*groups)]:
            yield listing(context, own)
        if groups:
            links = (f"[{g.__name__.lower()}](#{g.__name__.lower()}-options)" for g in groups)
            yield f"Shared options: {', '.join(links)}.\n"
        for group in groups:
            members = [p for p in command.params if p.name in field_names(group)]
            shared[group.__name__] = listing(context, members)
    for name, options in shared.items():
        yield f"## {name} options\n\n{options}"


if __name__ == "__main__":
    print(
        "# Commands\n\nLook up any option here, or with `--help`. `make docs` writes this page.\n"
    )
    print(*sections(), sep="\n", end="")
