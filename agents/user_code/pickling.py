"""Pickles live objects for a worker, with whatever they use of a user's files."""

import io
import sys
from functools import reduce
from types import FunctionType
from typing import Any

import cloudpickle

from .namespaces import PRIVATE_PREFIX, owner_of


def dumps(value: Any) -> bytes:
    for name in [name for name in sys.modules if name.startswith(PRIVATE_PREFIX)]:
        # An agent's file has no name that another process could import it by.
        cloudpickle.register_pickle_by_value(sys.modules[name])
    stream = io.BytesIO()
    _Pickler(stream).dump(value)
    return stream.getvalue()


class _Pickler(cloudpickle.CloudPickler):
    """A class or a function of an agent's other modules is imported again, as that agent's own."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and (owner := owner_of(value)):
            return reduce, (getattr, value.__qualname__.split("."), owner[1])
        return super().reducer_override(value)
