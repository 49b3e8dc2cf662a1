"""Runs a Ray cluster of two nodes, prints its address, and stops when its input closes. See test_ray.py."""

import sys

from ray.cluster_utils import Cluster

if __name__ == "__main__":
    cluster = Cluster()
    for _ in range(2):
        # Ray would ask a cloud's metadata address about any TPUs.
        cluster.add_node(
            num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False, resources={"TPU": 0}
        )
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
