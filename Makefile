PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint

run: .venv/has-base
	$(BIN)/framebot run --brain none $(ARGS)

test: .venv/has-test
	$(BIN)/python -P -m pytest --numprocesses 2 $(ARGS)

# mypy knows a package by its folder's name, so it looks through a link called framebot.
lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	link=$$(mktemp -d) && ln -s "$(CURDIR)" $$link/framebot && cd $$link && \
	  "$(CURDIR)/$(BIN)/mypy" --config-file framebot/pyproject.toml -p framebot; status=$$?; rm -r $$link; exit $$status

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.$(if $(filter base,$*),,[$*])'
	touch $@
