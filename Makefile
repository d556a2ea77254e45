PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
GECKO := .venv/gecko
# The tests start hundreds of processes. Without the cache of bytecode, each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint test-faults test-install test-model bench soak phrases pictures tour reference lock geckodriver

run: .venv/.run
	$(BIN)/planlab serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These tests often wait for a browser or a server, so three at a time keep even two cores busy.
test-slow: .venv/.dev
	PATH="$$PATH:$(CURDIR)/$(GECKO)/bin" $(BIN)/pytest -n 3 --dist worksteal -m slow $(ARGS)

test-faults: .venv/.dev
	PLANLAB_TEST_KILLS=100 $(BIN)/pytest tests/field/test_hosts.py -m slow -k killing -s $(ARGS)

test-install: .venv/.dev
	$(BIN)/pytest -m installed $(ARGS)

test-model: .venv/.dev
	$(BIN)/pytest -m real_model -s $(ARGS)

bench: .venv/.dev .venv/otree/.installed
	$(BIN)/python -m benchmarks.compare $(ARGS)

soak: .venv/.dev
	$(BIN)/python -m benchmarks.soak $(ARGS)

phrases: .venv/.dev
	$(BIN)/python -m tests.support.catalogues

pictures: .venv/.dev
	$(BIN)/python -m tests.pictures $(ARGS)

tour: .venv/.dev
	$(BIN)/python -m tests.tour $(or $(ARGS),.venv/tour)

reference: .venv/.dev
	$(BIN)/python -m tests.reference

lock: .venv/.dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate --no-header \
		pyproject.toml --output-file requirements.lock $(ARGS)

geckodriver: $(GECKO)/bin/geckodriver

$(GECKO)/bin/geckodriver: | $(BIN)/pip
	@command -v micromamba >/dev/null || { \
		echo "micromamba was not found. Install it, or put a geckodriver of your own on the PATH." >&2; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(GECKO)" --channel conda-forge geckodriver

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/otree/.installed: benchmarks/otree_project/requirements.txt | $(BIN)/pip
	$(PYTHON) -m venv .venv/otree
	.venv/otree/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

.venv/.run: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/.dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/.run
