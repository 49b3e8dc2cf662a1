"""Gives each worker one thread, so that workers share the cores and results do not depend on their number.

BLAS and OpenMP read their limits once, when they are loaded, which is before a worker runs any code of ours.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController

# A library's own variable wins over OMP_NUM_THREADS.
_OWN_VARIABLES = {
    "openblas": "OPENBLAS_NUM_THREADS",
    "mkl": "MKL_NUM_THREADS",
    "blis": "BLIS_NUM_THREADS",
    "openmp": "OMP_NUM_THREADS",
}


def thread_variables() -> dict[str, str]:
    """The limits for a worker's environment. Those that the user has set stay."""
    threads = os.environ.get("OMP_NUM_THREADS") or "1"
    # Apple's Accelerate is the one BLAS that ignores OMP_NUM_THREADS.
    on_macos = os.environ.get("VECLIB_MAXIMUM_THREADS") or threads
    return {"OMP_NUM_THREADS": threads, "VECLIB_MAXIMUM_THREADS": on_macos}


@contextmanager
def limits_inherited() -> Iterator[None]:
    """A process that is started meanwhile has the limits from its first moment."""
    limits = thread_variables()
    before = {name: os.environ.get(name) for name in limits}
    os.environ.update(limits)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def limit_loaded_libraries() -> None:
    """For a worker whose fork server was started earlier, by other code or under other limits."""
    libraries = ThreadpoolController()
    for library, variable in _OWN_VARIABLES.items():
        threads = os.environ.get(variable) or os.environ["OMP_NUM_THREADS"]
        if threads.isdecimal() and int(threads) > 0:
            libraries.select(internal_api=library).limit(limits=int(threads))
