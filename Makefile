PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed  ## Install Sartor, without PyTorch, and run the demo.
	$(BIN)/sartor demo

test: lint  ## Install the pinned development tools and run every check.
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
