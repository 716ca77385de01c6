PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# These need large libraries and models, so only `make test-pretrained` installs them.
PRETRAINED := plugins/compsent-embed plugins/compsent-lm
PLUGINS := $(filter-out $(PRETRAINED),$(wildcard plugins/*))
TORCH ?= torch==2.13.0

.PHONY: demo test test-pretrained test-lowest test-windows docs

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

# Every dependency of compsent at the lowest version that pyproject.toml allows.
test-lowest:
	mkdir -p build
	sed -nE 's/^( +|[a-z]+ = \[)"([a-z0-9-]+)(\[[a-z]+\])?>=([0-9.]+).*/\2==\4/p' pyproject.toml > build/lowest.txt
	$(PYTHON) -m venv .venv-lowest
	.venv-lowest/bin/pip install --quiet --constraint build/lowest.txt \
		--editable ".[dev]" $(addprefix --editable ,$(PLUGINS))
	.venv-lowest/bin/pytest --numprocesses auto -k "not command_reference"  # typer's wording varies

test-windows: $(VENV)/.installed
	.ci/wine $(BIN)/python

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
