"""Starts a Ray cluster on this machine that listens on loopback and contacts no other address."""

import os
import site
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import ray


@contextmanager
def local_ray(cpus: int) -> Iterator[None]:
    with TemporaryDirectory() as home:
        # Even with usage statistics off, Ray asks the cloud metadata addresses unless it finds this file.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        settings = {"HOME": home, "PYTHONUSERBASE": site.getuserbase(), "RAY_USAGE_STATS_ENABLED": "0"}
        settings["USERPROFILE"] = home  # Windows' name for it.
        # Else Ray listens on all interfaces, and finds its address from the route to a public DNS server.
        # Its processes read the variable; this one read it when it imported Ray.
        settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        one_machine = mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        with mock.patch.dict(os.environ, settings), one_machine:
            ray.init(address="local", num_cpus=cpus, include_dashboard=False, resources={"TPU": 0})
            try:
                yield
            finally:
                ray.shutdown()
