"""The fork server imports this, so that each worker starts with Numba set up."""

import numpy as np

from jpenv.core.seeds import derived

derived(np.zeros(1, np.int64), 0)
