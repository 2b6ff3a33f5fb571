VENV := .venv

ifeq ($(OS),Windows_NT)
BIN := $(VENV)/Scripts
EXE := .exe
PYTHON ?= py -3
else
BIN := $(VENV)/bin
# The python3 that comes with macOS is too old, so look for a newer one beside it.
PYTHON ?= $(shell command -v python3.15 || echo python3)
endif

# Quoted, as the Windows shell would take a bare `/` for an option.
RUN := "$(BIN)/python$(EXE)"
TOUCH := $(RUN) -c "import pathlib, sys; [pathlib.Path(name).touch() for name in sys.argv[1:]]"

.PHONY: demo test lint benchmark

demo: $(VENV)/.installed
	$(RUN) -m campaign demo

# The tests read and write UTF-8, which is not the default on Windows.
test: export PYTHONUTF8 := 1
test: $(VENV)/.installed-dev
	$(RUN) -m pytest --numprocesses auto

lint: $(VENV)/.installed-dev
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy --strict
	"$(BIN)/lint-imports$(EXE)"

benchmark: $(VENV)/.installed-dev
	$(RUN) benchmarks/run.py

$(BIN)/pip$(EXE):
	@$(PYTHON) -c "import sys; sys.exit(None if sys.version_info >= (3, 15) else 'Python 3.15 or later is needed. Name one with PYTHON=PATH.')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip$(EXE)
	$(RUN) -m pip install --quiet --editable ".[all]"
	@$(TOUCH) $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip$(EXE)
	$(RUN) -m pip install --quiet --editable ".[all,dev]"
	@$(TOUCH) $@ $(VENV)/.installed
