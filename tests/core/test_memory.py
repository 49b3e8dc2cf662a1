import pytest

import jpenv
from jpenv.compiled import resources


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    (tmp_path / "none").write_text("max\n")
    (tmp_path / "limit").write_text("300000000\n")
    monkeypatch.setattr(
        resources, "_CONTAINER_LIMITS", [tmp_path / each for each in ("none", "limit", "gone")]
    )
    assert resources.usable_memory() == 300_000_000
    assert len(jpenv.batch("parts", 20_000)) == 20_000
    with pytest.raises(jpenv.OptionError, match=r"num_envs: 20,000 games would .* there are 0\.3 GB here"):
        jpenv.batch("parts", 20_000, observation="actions", players=4)


@pytest.mark.parametrize("build", [jpenv.batch, jpenv.sb3_env])
def test_more_games_than_any_machine_holds_are_refused(build):
    if build is jpenv.sb3_env:
        pytest.importorskip("stable_baselines3")
    with pytest.raises(jpenv.OptionError, match="num_envs: 2,000,000,000 games would take about"):
        build("world", 2 * 10**9)


def test_an_animation_that_cannot_fit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "usable_memory", lambda: 10**8)
    position = jpenv.game("parts").start(0)
    for _ in range(9):
        position.apply(position.legal_actions()[0])
    with pytest.raises(jpenv.OptionError, match="a GIF of 10 frames at 4 would take"):
        jpenv.Replay.of(position).save(tmp_path / "a.gif", scale=4)
