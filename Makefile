PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test docs

demo: $(VENV)/.installed
	$(BIN)/compsent compare --backends ppmd,zlib,fk

test: $(VENV)/.installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto

docs: $(VENV)/.installed-dev
	$(BIN)/python docs/make_commands.py > docs/commands.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml $(wildcard plugins/*/pyproject.toml) | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]" $(addprefix --editable ,$(wildcard plugins/*))
	touch $@ $(VENV)/.installed
