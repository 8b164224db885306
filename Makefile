PYTHON ?= python3
# Stages run whichever python PATH gives.
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# glibc hands freed memory back after every training step, and getting it again can take a third of the time.
export MALLOC_TRIM_THRESHOLD_ ?= 1000000000
export MALLOC_MMAP_THRESHOLD_ ?= 33554432
READY := .venv/.installed

.PHONY: setup repro test lint experiment ship

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

repro: $(READY)
	.venv/bin/dvc repro

test: $(READY)
	.venv/bin/pytest --numprocesses 2 --dist loadfile

lint: $(READY)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

experiment: $(READY)
	@sh experiments/run.sh "$$NAME"

ship: $(READY)
	.venv/bin/dvc repro release/dvc.yaml
