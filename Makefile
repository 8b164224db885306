ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
READY := .venv/.installed
is_new_enough = $(1) -c 'import sys; sys.exit(sys.version_info < (3, 11))' > /dev/null 2>&1

.PHONY: setup repro test lint experiment apply restore report review ship docs

setup: $(READY)

# A failed attempt can leave an environment without pip, or with an old Python. It is then made anew. Where Python comes
# without ensurepip, as on Colab and Debian, the system's pip installs it instead.
$(READY): pyproject.toml constraints.txt
	@$(call is_new_enough,$(BIN)/python) || $(call is_new_enough,$(PYTHON)) \
	  || { echo "error: tictac needs Python 3.11 or later, and $(PYTHON) is older or missing;" \
	       "install one, and name it as in: make setup PYTHON=python3.12" >&2; exit 1; }
	@{ $(call is_new_enough,$(BIN)/python) && $(BIN)/python -m pip --version > /dev/null 2>&1; } \
	  || $(PYTHON) -m venv --clear .venv > /dev/null 2>&1 \
	  || { $(PYTHON) -m venv --clear --without-pip .venv && $(PYTHON) -m pip --python $(BIN)/python install pip; } \
	  || { echo "error: $(PYTHON) cannot make an environment with pip; install python3-venv, or set PYTHON" >&2; exit 1; }
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

repro: $(READY)
	@$(BIN)/python -m workflow.repro $${JOBS:+--jobs "$$JOBS"}

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

experiment: $(READY)
	@$(BIN)/python -m workflow.experiment "$$NAME"

apply: $(READY)
	@$(BIN)/python -m workflow.apply "$$NAME"

restore: $(READY)
	@$(BIN)/python -m workflow.restore

report: $(READY)
	@$(BIN)/python -m workflow.report

review: $(READY)
	@$(BIN)/python -m workflow.review "$$BASE"

ship: $(READY)
	@$(BIN)/python -m workflow.ship

docs: $(READY)
	@$(BIN)/python -m workflow.docs
