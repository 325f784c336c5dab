# Needs Python 3.11+, Node 20.19+ and make. Everything is installed into .venv and frontend/.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
INTERFACE := frontend/dist/index.html
MODULES := frontend/node_modules/.package-lock.json

.PHONY: demo serve install test test-quick test-laboratory check format types migration constraints wheel

demo: install  ## Serve a finished case. Options go in ARGS="--port 8080"
	$(BIN)/voicecase demo $(ARGS)

serve: install  ## Serve your own laboratory
	$(BIN)/voicecase serve $(ARGS)

install: .venv/installed $(INTERFACE)

test: .venv/installed-dev $(INTERFACE)  ## Every test, on SQLite
	cd frontend && npm run --silent test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

test-quick: .venv/installed-dev  ## The tests that need no browser, server or long validation
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow" $(ARGS)

test-laboratory: .venv/installed-dev $(INTERFACE)  ## The API and a whole case, on PostgreSQL and Redis
	VOICECASE_TEST_SERVICES=laboratory $(MAKE) test ARGS="tests/app tests/browser/test_three_roles.py \
	  --deselect tests/app/analyses/test_channels.py $(ARGS)"

check: .venv/installed-dev $(MODULES)  ## Style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd frontend && npm run --silent check

format: .venv/installed-dev $(MODULES)
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	cd frontend && npm run --silent format

types: .venv/installed $(MODULES)  ## After changing the API
	$(BIN)/python -m voicecase.app.http.openapi | npm --prefix frontend run --silent types -- --output src/api/schema.d.ts

migration: .venv/installed-dev  ## After changing a table: make migration NAME="Add a note to cases"
	export VOICECASE_DATA="$$(mktemp -d)" VOICECASE_DATABASE_URL= && $(BIN)/voicecase migrate && \
	  $(BIN)/alembic revision --autogenerate --message "$(NAME)" \
	    --rev-id $$(printf %04d $(words next $(wildcard alembic/versions/*.py))) && rm -r "$$VOICECASE_DATA"
	$(BIN)/ruff check --fix-only alembic && $(BIN)/ruff format alembic

constraints: .venv/installed-dev  ## Pin the versions that are installed now
	$(PIP) freeze --exclude-editable > constraints.txt

wheel: $(BIN)/python  ## Build dist/voicecase-*.whl, which installs without Node
	$(PIP) wheel --no-deps --wheel-dir dist .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("voicecase needs Python 3.11 or later: make PYTHON=python3.12 names another.")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

$(MODULES): frontend/package-lock.json | .venv/installed
	@test $@ -nt $< || (cd frontend && npm ci --include=dev)

$(INTERFACE): $(MODULES) $(wildcard frontend/*.*) $(shell find frontend/src frontend/public)
	cd frontend && npm run --silent build
