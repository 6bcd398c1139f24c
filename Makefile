# Each target does the set-up that it needs, once. `make run PYTHON=python3.12` picks a Python.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --quiet
DEBIAN := sh tools/debian-packages.sh

.PHONY: run test lint
.NOTPARALLEL:

run: .venv/has-qiaopin
	@$(DEBIAN) window
	$(BIN)/qiaopin $(ARGS)

test: .venv/has-dev-tools
	@$(DEBIAN) window tests
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/has-dev-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# pip comes last into a new environment, so one that was left half made is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"qiaopin needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		$(DEBIAN) "$$($(PYTHON) -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
	$(PYTHON) -m venv .venv

.venv/has-qiaopin: pyproject.toml | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/has-dev-tools: pyproject.toml | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/has-qiaopin
