"""The fork server imports this, so that each worker starts with Numba set up."""

import sys

import numpy as np

from jpenv.core.seeds import derived

from ..signals import outlive_signals

derived(np.zeros(1, np.int64), 0)
if "multiprocessing.forkserver" in " ".join(sys.orig_argv):
    # The owner watches its workers through this process while they save.
    outlive_signals()
