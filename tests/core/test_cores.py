"""Thread counts follow the cores that the process may use."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import os
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
import torch
from jpenv_agents.networks.base import ModuleSpec
from jpenv_agents.networks.torch_network import TorchNetwork, probe_states
from jpenv_agents.training.algorithm import threads_for
from jpenv_agents.training.runs.recipes import read_config
from tests.training.helpers import Small, mini

network = TorchNetwork.build(ModuleSpec(Small, {}, None), mini())
used = []
network.module.register_forward_hook(lambda *_: used.append(torch.get_num_threads()))
torch.set_num_threads(3)
network.predict(mini(), probe_states(mini()))
print(threads_for(read_config("parts", {})), used, torch.get_num_threads())
"""


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux has it")
def test_training_and_a_torch_agent_keep_to_the_usable_cores():
    pytest.importorskip("torch")
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "1 [1] 3\n"
