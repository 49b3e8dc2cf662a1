"""Tunes the learning rate with Optuna, which stops the runs that fall behind. Install `optuna` first."""

from pathlib import Path

import optuna

import jpenv_agents


def search(trials: int, steps: int, pruner: optuna.pruners.BasePruner, folder: Path) -> optuna.Study:
    def objective(trial: optuna.Trial) -> float:
        def report(run: jpenv_agents.Run, figures: dict[str, float]) -> None:
            if "win_rate/heuristic" in figures:
                trial.report(figures["win_rate/heuristic"], step=len(run.curve))
                if trial.should_prune():
                    raise optuna.TrialPruned

        rate = trial.suggest_float("learning_rate", 3e-4, 1e-2, log=True)
        run = jpenv_agents.train(
            "parts", steps=steps, learning_rate=rate, callback=report, out=folder / str(trial.number)
        )
        return run.curve[-1].win_rates["heuristic"]

    study = optuna.create_study(direction="maximize", pruner=pruner)
    study.optimize(objective, n_trials=trials)
    return study


if __name__ == "__main__":
    print(search(20, 1_000_000, optuna.pruners.MedianPruner(), Path("runs/optuna")).best_params)
