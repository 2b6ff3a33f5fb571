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

.PHONY: demo test test-integration lint benchmark compiled

demo: $(VENV)/.installed
	$(RUN) -m campaign demo

# The tests read and write UTF-8, which is not the default on Windows.
test test-integration: export PYTHONUTF8 := 1
test: compiled
	$(RUN) -m pytest --numprocesses auto --dist worksteal -m "not integration"

test-integration: compiled
	$(RUN) -m pytest --numprocesses auto --dist worksteal -m integration

lint: $(VENV)/.installed-dev
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy --strict
	"$(BIN)/lint-imports$(EXE)"

benchmark: compiled
	$(RUN) benchmarks/run.py

# Where Python may not write bytecode, each of many processes would compile the source again.
compiled: $(VENV)/.installed-dev
	$(RUN) -m compileall -q campaign

$(BIN)/pip$(EXE):
	@$(PYTHON) -c "import sys; sys.exit(None if sys.version_info >= (3, 15) else 'Python 3.15 or later is needed. Name one with PYTHON=PATH.')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip$(EXE)
	$(RUN) -m pip install --quiet --editable ".[all]"
	@$(TOUCH) $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip$(EXE)
	$(RUN) -m pip install --quiet --editable ".[all,dev]"
	@$(TOUCH) $@ $(VENV)/.installed
