"""Runs a Ray cluster of two nodes, prints its address, and stops when its input closes. See test_ray.py."""

import os
import sys
from unittest import mock

if __name__ == "__main__":
    # Else Ray listens on all interfaces, and finds its address from the route to a public DNS server.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    # Even with the dashboard and usage statistics off, that process asks the cloud metadata addresses, and
    # tells Ray's makers that statistics are off.
    with mock.patch("ray._private.node.Node.start_api_server"):
        # Ray only counts GPUs, so a node can claim one that is not there.
        for gpus in (0, 1):
            # Ray would also ask a metadata address about any TPUs.
            cluster.add_node(
                node_ip_address="127.0.0.1",
                include_dashboard=False,
                num_cpus=2,
                num_gpus=gpus,
                resources={"TPU": 0},
            )
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
