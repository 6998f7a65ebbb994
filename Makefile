PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint lint-js docs bench release-fixtures install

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

lint-js:
	npm ci --silent
	npm run --silent check

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

docs: install
	$(BIN)/python -m watchkeeper.rule_pages
	DJANGO_SETTINGS_MODULE=watchkeeper.settings $(BIN)/python -m tests.support.examples
	$(BIN)/python manage.py shell --no-imports -c "from api.routes.schema import document; print(document(), end='')" > docs/openapi.json

release-fixtures: install
	$(BIN)/python -m tests.releases.add $(ARGS)

install: $(BIN)/uv
	$(BIN)/uv sync --quiet --frozen --all-groups

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
