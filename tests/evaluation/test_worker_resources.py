"""The threads that a worker has, and what a job asks of Ray."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

import jpenv_agents
from jpenv import OptionError
from jpenv_agents.training.runs.recipes import read_config
from jpenv_agents.training.runs.sweeps import _resources
from jpenv_agents.workers import cluster
from jpenv_agents.workers.cluster import Resources

from .helpers import TINY

# It reports on two workers. The second starts under the user's own limit.
SCRIPT = """
import json, os, sys
import cloudpickle
from jpenv_agents.workers.processes import ProcessWorker

def service(job):
    import numpy, threadpoolctl
    at_start = open("/proc/self/environ", "rb").read().split(b"\\0")
    threads = {each["num_threads"] for each in threadpoolctl.threadpool_info()}
    return [b"OMP_NUM_THREADS=1" in at_start, sorted(threads)]

def report():
    worker = ProcessWorker(cloudpickle.dumps(service))
    try:
        return worker.call(None)
    finally:
        worker.close()

first = report()
left_behind = "OMP_NUM_THREADS" in os.environ
os.environ["OMP_NUM_THREADS"] = "2"
print(json.dumps([first, left_behind, report()[1]]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_worker_has_its_thread_limit_before_blas_loads():
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment)
    first, left_behind, second = json.loads(output)
    assert (first, left_behind, second) == ([True, [1]], False, [2])


def asked_of(nodes, resources):
    """Of a stand-in for Ray. tests/evaluation/test_ray.py has a real cluster, which has a GPU."""
    lost = {"Alive": False, "Resources": {"CPU": 99, "GPU": 8}}
    ray = SimpleNamespace(
        nodes=lambda: [lost, *({"Alive": True, "Resources": node} for node in nodes)],
        remote=lambda num_cpus, num_gpus, max_retries: lambda function: (num_cpus, num_gpus),
    )
    return cluster._task(ray, resources)


def test_a_job_asks_for_no_more_than_one_node_has():
    nodes = [{"CPU": 16}, {"CPU": 4, "GPU": 1}]
    assert asked_of(nodes, Resources(8, "no")) == (8, 0)
    assert asked_of(nodes, Resources(8, "yes")) == (4, 1)
    assert asked_of(nodes, _resources(read_config(TINY, {"device": "auto"}))) == (1, 1)
    assert asked_of(nodes[:1], Resources(32, "if there is one")) == (16, 0)


def test_cuda_is_refused_on_a_cluster_without_a_gpu():
    with pytest.raises(OptionError, match="no node of the Ray cluster has a GPU"):
        asked_of([{"CPU": 4}], Resources(1, "yes"))


def test_a_run_on_ray_cannot_name_its_gpu(tmp_path):
    with pytest.raises(OptionError, match="give cuda, not cuda:1"):
        jpenv_agents.sweep(TINY, device="cuda:1", ray="no address", out=tmp_path)
