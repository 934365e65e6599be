PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test check install neural lock strings

run: install
	$(BIN)/webdp serve --demo $(ARGS)

test: check
	node --test tests/js/*.test.js
	$(BIN)/python -m pytest -q -n 3 --dist loadfile

check: install .venv/.dev-installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx biome check --error-on-warnings
	npx tsc

install: .venv/.installed
	@$(BIN)/python -m annotator.cli.system

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || (rm -rf .venv; exit 1)

.venv/.installed: pyproject.toml requirements.lock | $(BIN)/python
	$(PIP) -r requirements.lock
	$(PIP) --no-deps -e .
	@touch $@

.venv/.dev-installed: requirements-dev.lock .venv/.installed
	$(PIP) --no-compile -r requirements-dev.lock
	@touch $@

# The optional extra. With it, `make test` runs tests/neural too.
neural: .venv/.neural-installed

.venv/.neural-installed: requirements-neural.txt .venv/.installed
	$(PIP) --no-compile -r requirements-neural.txt -c requirements-dev.lock
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

strings: install
	$(BIN)/python -m annotator.web.extraction

# Needs uv. The options keep the address of a package index out of the files.
LOCK := uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) --group dev --extra cluster -o requirements-dev.lock
	$(LOCK) -c requirements-dev.lock -o requirements.lock
