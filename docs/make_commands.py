"""Print docs/commands.md from the commands' own help. `make docs` runs this."""

import typer.main

from compsent.cli import app


def sections(command, path, parent=None):
    context = command.context_class(command, parent, path[-1], terminal_width=100)
    yield f"## {' '.join(path)}\n\n```text\n{command.get_help(context)}\n```\n"
    for name, child in getattr(command, "commands", {}).items():
        yield from sections(child, [*path, name], context)


if __name__ == "__main__":
    print("# Commands\n\nThis page is the commands' own help; `make docs` writes it.\n")
    print(*sections(typer.main.get_command(app), ["compsent"]), sep="\n", end="")
