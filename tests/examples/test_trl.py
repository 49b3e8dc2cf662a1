"""A few steps of the TRL example, which `make test-trl` installs."""

import re
import subprocess
import sys

import pytest

from .reports import EXAMPLES

pytestmark = pytest.mark.trl_env


def save_tiny_model(folder, text):
    """Random weights, so that the test downloads nothing."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    words = ByteLevelBPETokenizer()
    words.train_from_iterator([text], vocab_size=1000, special_tokens=["<end>"])
    template = (
        "{% for each in messages %}{{ each.role }}\n{{ each.content }}<end>{% endfor %}"
        "{% if add_generation_prompt %}assistant\n{% endif %}"
    )
    PreTrainedTokenizerFast(
        tokenizer_object=words._tokenizer, eos_token="<end>", pad_token="<end>", chat_template=template
    ).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    LlamaForCausalLM(LlamaConfig(vocab_size=1000, eos_token_id=0, **sizes)).save_pretrained(folder)


def test_drawn_puzzles_load_as_they_are_and_train_a_model_in_both_stages(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))

    def run(*arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("-m", "jpenv_agents.cli", "puzzles", "world", "--judge", "net", "--count", "8", "--out", "a.jsonl")
    save_tiny_model(tmp_path / "tiny", (tmp_path / "a.jsonl").read_text())
    steps = ["--model", "tiny", "--supervised-steps", "4", "--grpo-steps", "1"]
    printed = run(EXAMPLES / "trl_puzzles.py", "a.jsonl", *steps, "--suite", "a.jsonl", "--quick")
    assert re.findall(r"(?m)^(\w+) - random ", printed) == ["untrained", "supervised", "grpo"]
    # A random model names no move.
    assert float(re.search(r"'rewards/puzzle_reward/mean': '?([-\d.]+)", printed)[1]) == -1
    assert (tmp_path / "runs/trl/model.safetensors").exists()
