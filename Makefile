PYTHON ?= python3
BIN := .venv/bin
# Outside .venv, which uv makes afresh if PYTHON is too old for Watchkeeper.
UV := .tools/uv/bin/uv
SYNC := $(UV) sync --quiet --frozen

.PHONY: run test quick lint lint-js docs bench release-fixtures install

# Offline first, so that a restart in the hall never waits for the internet.
run: $(UV)
	$(SYNC) --inexact --no-dev --offline 2>/dev/null || $(SYNC) --inexact --no-dev
	$(BIN)/watchkeeper serve --sample $(ARGS)

# Three workers for two cores, since many tests wait for a server, a browser or a bell.
test: install
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

quick: install
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow" $(ARGS)

lint: install
	$(UV) lock --check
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

install: $(UV)
	$(SYNC) --all-groups

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check uv
