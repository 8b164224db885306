PYTHON ?= python3
# Stages run whichever python PATH gives.
export PATH := $(CURDIR)/.venv/bin:$(PATH)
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
