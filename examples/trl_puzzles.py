"""Fine-tunes a small language model on puzzles with TRL: first on the best moves, and then by GRPO.

pip install -r requirements/trl.txt
jpenv puzzles world --mission medium --count 3000 --workers 2 --out runs/puzzles.jsonl
python examples/trl_puzzles.py runs/puzzles.jsonl
"""

from pathlib import Path
from typing import Any

import torch
import typer
from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

import jpenv
import jpenv_agents

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ANSWER_TOKENS = 16
Messages = list[dict[str, str]]


def shortened(prompt: Messages) -> Messages:
    """Only the task, the tracks and the names of the moves: about 200 tokens in place of 4,000."""
    situation, *_, moves, _ = prompt[-1]["content"].split("\n\n")
    names = [line.partition(" | ")[0] for line in moves.splitlines()]
    return [
        {"role": "system", "content": "Answer with `Move: <name>`."},
        {"role": "user", "content": "\n".join([*situation.splitlines()[1:3], *names])},
    ]


def score(stage: str, model: Any, tokenizer: Any, suite: str, quick: bool) -> None:
    def complete(messages: Messages) -> str:
        inputs = tokenizer.apply_chat_template(
            shortened(messages), add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        tokens = model.eval().generate(
            **inputs.to(model.device), max_new_tokens=ANSWER_TOKENS, do_sample=False, use_cache=True
        )
        return tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    agent = jpenv_agents.ChatAgent(jpenv.game("world"), complete, retries=0)
    print(jpenv_agents.evaluate_suite(suite, {stage: agent, "random": "random"}, quick), flush=True)


def main(
    puzzles: Path,
    supervised_steps: int = 170,
    grpo_steps: int = 45,
    suite: str = "world-puzzles-v0",
    quick: bool = False,
    model: str = MODEL,
    seed: int = 0,
    out: Path = Path("runs/trl"),
) -> None:
    """Scores the model on the suite before training, and after each stage."""
    rows = load_dataset("json", data_files=str(puzzles), split="train")
    rows = rows.map(lambda row: {"prompt": shortened(row["prompt"])})
    tokenizer = AutoTokenizer.from_pretrained(model)
    network = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    shared: dict[str, Any] = {
        "output_dir": str(out),
        # On a CPU, small batches are the quickest for each token.
        "per_device_train_batch_size": 2,
        "use_cpu": not torch.cuda.is_available(),
        # TRL's default is bfloat16, which is many times slower on a CPU that has to emulate it.
        "bf16": torch.cuda.is_available() and torch.cuda.is_bf16_supported(),
        "activation_checkpointing": False,
        "save_strategy": "no",
        "report_to": "none",
        "seed": seed,
    }
    score("untrained", network, tokenizer, suite, quick)

    settings = SFTConfig(
        max_steps=supervised_steps,
        gradient_accumulation_steps=4,
        learning_rate=2e-4,
        warmup_steps=10,
        **shared,
    )
    SFTTrainer(network, settings, train_dataset=rows, processing_class=tokenizer).train()
    score("supervised", network, tokenizer, suite, quick)

    # A step compares eight answers to each of two puzzles.
    settings = GRPOConfig(
        max_steps=grpo_steps,
        gradient_accumulation_steps=8,
        num_generations=8,
        max_completion_length=ANSWER_TOKENS,
        learning_rate=1e-5,
        **shared,
    )
    trainer = GRPOTrainer(network, jpenv_agents.puzzle_reward, settings, rows, processing_class=tokenizer)
    trainer.train()
    trainer.save_model()
    score("grpo", network, tokenizer, suite, quick)


if __name__ == "__main__":
    typer.run(main)
