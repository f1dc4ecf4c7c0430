PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: serve test lint tools bench

serve: .venv/.core
	$(BIN)/colicast serve

test: .venv/.dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# What the tests of real clients and of S3 need. Without these they skip.
tools: .tools/clients/installed .tools/generator/installed .tools/bin/weed

# make bench NAME=servers
NAME ?= accuracy
bench: .venv/.bench
	$(BIN)/python -m benchmarks.$(NAME)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[$*]"
	@touch $@

.tools/clients/installed:
	$(PYTHON) -m venv .tools/clients
	.tools/clients/bin/pip install --quiet kserve==0.21.0 "tritonclient[http]==2.76.0"
	@touch $@

.tools/generator/installed:
	$(PYTHON) -m venv .tools/generator
	.tools/generator/bin/pip install --quiet openapi-python-client==0.29.1
	@touch $@

.tools/bin/weed:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/seaweedfs" --channel conda-forge seaweedfs=4.18
	mkdir -p .tools/bin
	ln -sf ../seaweedfs/bin/weed $@
