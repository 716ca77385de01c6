PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# These need large libraries and models, so only `make test-pretrained` installs them.
PRETRAINED := plugins/compsent-embed plugins/compsent-lm
PLUGINS := $(filter-out $(PRETRAINED),$(wildcard plugins/*))
TORCH ?= torch==2.13.0

.PHONY: demo test test-pretrained docs

demo: $(VENV)/.installed
	$(BIN)/compsent compare --backends ppmd,zlib,fk

test: $(VENV)/.installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto

test-pretrained: $(VENV)/.installed-pretrained
	$(BIN)/mypy $(wildcard $(PRETRAINED:=/compsent_*))
	$(BIN)/pytest --numprocesses auto --dist loadfile $(PRETRAINED:=/tests)

docs: $(VENV)/.installed-dev
	$(BIN)/python docs/make_commands.py > docs/commands.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml $(PLUGINS:=/pyproject.toml) | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]" $(addprefix --editable ,$(PLUGINS))
	touch $@ $(VENV)/.installed

$(VENV)/.installed-pretrained: $(PRETRAINED:=/pyproject.toml) $(VENV)/.installed-dev
	$(BIN)/pip install --quiet "$(TORCH)" $(addprefix --editable ,$(PRETRAINED))
	touch $@
