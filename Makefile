PYTHON ?= python3
BIN := .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e
# As an installer would. Under PYTHONDONTWRITEBYTECODE, every command would otherwise compile the source anew.
COMPILE = $(BIN)/python -m compileall -q pipelines

.PHONY: install demo test lint test-stack test-full bench soak fuzz constraints

install: .venv/.base

demo: .venv/.base
	@$(BIN)/python examples/demo.py

test: .venv/.test
	$(BIN)/pytest -q -n 2

lint: .venv/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-stack: .venv/.dev
	$(BIN)/pytest -q -m stack --durations 5

test-full: .venv/.dev
	$(BIN)/pytest -q -m "stack or full" --durations 5

bench: .venv/.dev
	@$(COMPILE)
	$(BIN)/python -m benchmarks $(ONLY)

soak: .venv/.dev
	$(BIN)/python -m tests.abuse.soak

fuzz: .venv/.dev
	$(BIN)/python -m pip install --quiet -c constraints.txt atheris
	$(BIN)/python -m tests.abuse.fuzz $(ONLY)

constraints: .venv/.dev
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "InboxOS needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@$(COMPILE)
	@touch $@

.venv/.test .venv/.dev: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@$(COMPILE)
	@touch $@
