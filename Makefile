# Each target sets up what it needs, in .venv, from the tested versions in constraints.txt.

SYSTEM_PYTHON ?= python3
PYTHON = .venv/bin/python
# torch is its CPU build, unless TORCH_BUILD names another: see docs/install.md.
INSTALL = $(SYSTEM_PYTHON) tools/install.py $(if $(TORCH_BUILD),--torch $(TORCH_BUILD))
VENV_TRAIN = .venv/installed-train
VENV = .venv/installed-test
DENO = DENO_NO_UPDATE_CHECK=1 .venv/bin/deno
SCRIPTS = agents/play/page/*.js
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo test lint test-ray test-integrations test-end-to-end test-all benchmark

ifdef TORCH_BUILD
# What is installed may be another build.
.PHONY: $(VENV_TRAIN) $(VENV)
endif

demo: $(VENV_TRAIN)
	$(PYTHON) train.py parts --players 2 --minutes 1 --out $(DEMO)/parts
	$(PYTHON) evaluate.py parts $(DEMO)/parts greedy --players 2 --games 1000
	$(PYTHON) train.py world --players 4 --mission easy --minutes 2 --out $(DEMO)/world
	$(PYTHON) evaluate.py world $(DEMO)/world greedy --players 4 --mission easy --games 1000

test: lint
	OMP_NUM_THREADS=1 $(PYTHON) -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

lint: $(VENV)
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) tools/lint.py
	$(DENO) lint --quiet $(SCRIPTS)
	$(DENO) fmt --quiet --check --line-width 120 $(SCRIPTS)

include integrations.mk browser.mk

test-ray: $(VENV_EXAMPLES)
	OMP_NUM_THREADS=1 .venv-examples/bin/python -m pytest -m ray tests/evaluation

# The targets that start Ray share a group, so that they run in turn.
test-integrations:
	MAKEFLAGS= $(MAKE) test-ray test-examples

test-end-to-end:
	MAKEFLAGS= $(MAKE) test-installs test-browser test-trl

test-all: test test-oldest test-integrations test-end-to-end

benchmark: $(VENV_TRAIN)
	$(INSTALL) benchmark
	$(PYTHON) -m benchmarks.speed $(ARGS)

$(VENV_TRAIN): pyproject.toml constraints.txt
	$(INSTALL) train
	touch $@

$(VENV): pyproject.toml constraints.txt
	$(INSTALL) train export jax openspiel chat test
	touch $@ $(VENV_TRAIN)
