"""Thread counts follow the CPU affinity and a container's quota."""

import os

import pytest

from jpenv.compiled import threads
from jpenv.core import cgroups

HOST_CORES = 64


def v1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Puts this process in these control groups, on a large host."""

    def enter(membership, files):
        for name, text in {"own": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(cgroups, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(cgroups, "_CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(HOST_CORES)), raising=False)
    threads._cpu_quota.cache_clear()
    yield enter
    threads._cpu_quota.cache_clear()


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "300000 100000"}, 3),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "5000 50000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, HOST_CORES),
        ("0::/", {"cpu.max": "10000000 100000"}, HOST_CORES),
        ("0::/", {"cpu.max": ""}, HOST_CORES),
        ("0::/", {}, HOST_CORES),
        ("0::/pod/app", {"pod/app/cpu.max": "800000 100000", "pod/cpu.max": "400000 100000"}, 4),
        ("0::/pod/app", {"pod/other/cpu.max": "100000 100000"}, HOST_CORES),
        ("3:cpuset:/a\n2:cpu,cpuacct:/job\n0::/", v1("cpu/job", 500000) | v1("cpu/a", 100000), 5),
        ("2:cpu,cpuacct:/docker/name:with:colons", v1("cpu", 200000), 2),
        ("2:cpu:/", v1("cpu", -1), HOST_CORES),
    ],
)
def test_the_lowest_quota_counts_rounded_up(container, membership, files, cores):
    container(membership, files)
    assert threads.usable_cores() == cores


def test_a_system_without_control_groups_or_affinity_has_all_its_cores(container, monkeypatch):
    monkeypatch.delattr(os, "sched_getaffinity")
    monkeypatch.setattr(os, "cpu_count", lambda: 7)
    assert threads.usable_cores() == 7


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux has it")
def test_the_affinity_counts():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert threads.usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_threads_do_not_spin_beyond_the_quota(container):
    container("0::/", {"cpu.max": "100000 100000"})
    assert threads._Pool().spinners == 0


def test_training_and_a_torch_agent_keep_to_the_quota(container):
    torch = pytest.importorskip("torch")
    from jpenv_agents.networks.base import ModuleSpec
    from jpenv_agents.networks.torch_network import TorchNetwork, probe_states
    from jpenv_agents.training.algorithm import threads_for
    from jpenv_agents.training.runs.recipes import read_config
    from tests.training.helpers import Small, mini

    container("0::/", {"cpu.max": "100000 100000"})
    assert threads_for(read_config("parts", {})) == 1

    network = TorchNetwork.build(ModuleSpec(Small, {}, None), mini())
    used = []
    network.module.register_forward_hook(lambda *_: used.append(torch.get_num_threads()))
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        network.predict(mini(), probe_states(mini()))
        assert (used, torch.get_num_threads()) == ([1], 3)
    finally:
        torch.set_num_threads(before)
