# Tests that need environments of their own.

.PHONY: test-examples test-trl test-oldest test-installs

# Layers over the main environment, so that they need no second torch and share the compiled engine.
VENV_EXAMPLES = .venv-examples/installed
VENV_TRL = .venv-trl/installed
SITE_PACKAGES = -c "import sysconfig; print(sysconfig.get_path('purelib'))"

$(VENV_EXAMPLES) $(VENV_TRL): .venv-%/installed: requirements/%.txt $(VENV)
	$(PYTHON) -m venv --clear --without-pip $(@D)
	$(PYTHON) -m pip --python $(@D)/bin/python install --quiet --no-compile --no-deps -r $<
	echo "import site; site.addsitedir('$$($(PYTHON) $(SITE_PACKAGES))')" \
		> "$$($(@D)/bin/python $(SITE_PACKAGES))/main.pth"
	touch $@

test-examples: $(VENV_EXAMPLES)
	OMP_NUM_THREADS=1 .venv-examples/bin/python -m pytest -m "" \
		tests/examples/test_other_trainers.py tests/adapters/test_sb3.py \
		tests/hosts/test_sb3_training.py

test-trl: $(VENV_TRL)
	OMP_NUM_THREADS=1 .venv-trl/bin/python -m pytest -m trl_env tests/examples/test_trl.py

# Python 3.10 from PATH or pyenv. Without one, only the packages are the oldest.
OLDEST_PYTHON ?= $(firstword \
	$(shell python3.10 -c "import sys; print(sys.executable)" 2>/dev/null) \
	$(wildcard $(shell pyenv root 2>/dev/null)/versions/3.10.*/bin/python) \
	$(PYTHON))
VENV_OLDEST = .venv-oldest/installed
NEEDS_TORCH = tests/adapters/test_sb3.py tests/core/test_accidents.py
# Pools, bounds checks and further players and encoders would each compile the engine once more.
LEFT_OUT = $(NEEDS_TORCH) tests/core/test_pools.py
CORE_TESTS = tests/core tests/test_golden.py tests/test_replays.py tests/adapters \
	tests/evaluation/test_outputs.py tests/evaluation/test_statistics.py $(addprefix --ignore ,$(LEFT_OUT)) \
	-k "not BOUNDSCHECK and not (test_jax and (every_compiled or pool or our_players))"

$(VENV_OLDEST): requirements/oldest.txt pyproject.toml | $(VENV)
	$(OLDEST_PYTHON) -m venv --clear --without-pip .venv-oldest
	$(PYTHON) -m pip --python .venv-oldest/bin/python install --quiet --no-compile -r $< --editable .
	touch $@

# Two versions of Numba would overwrite each other's cache.
test-oldest: $(VENV_OLDEST)
	NUMBA_CACHE_DIR=$(CURDIR)/.venv-oldest/numba-cache .venv-oldest/bin/python -m pytest $(CORE_TESTS)

test-installs: $(VENV)
	OMP_NUM_THREADS=1 $(PYTHON) -m pytest -m installs tests/installs
