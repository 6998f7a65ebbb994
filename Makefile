PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs install

run: $(BIN)/uv
	$(BIN)/uv sync --quiet --frozen --inexact --no-dev
	$(BIN)/watchkeeper serve --sample $(ARGS)

test: install
	$(BIN)/pytest -n 2 $(ARGS)

lint: install
	$(BIN)/uv lock --check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

docs: install
	$(BIN)/python -m watchkeeper.rule_pages

install: $(BIN)/uv
	$(BIN)/uv sync --quiet --frozen

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
