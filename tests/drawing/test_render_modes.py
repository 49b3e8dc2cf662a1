import sys

import numpy as np
import pytest
from gymnasium.wrappers import RecordVideo
from imageio_ffmpeg import read_frames
from pettingzoo.test import render_test

import jpenv
from jpenv.drawing.pictures import WINDOW


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    WINDOW.close()
    monkeypatch.delenv("DISPLAY", raising=False)
    if sys.platform != "linux":
        monkeypatch.setitem(sys.modules, "tkinter", None)


@pytest.mark.parametrize("name", ["parts", "world"])
def test_pettingzoo_render_test(name):
    assert jpenv.env(name).metadata["render_modes"] == ["ansi", "human", "rgb_array"]
    render_test(lambda render_mode: jpenv.env(name, players=2, render_mode=render_mode))


@pytest.mark.parametrize("name", ["parts", "world"])
def test_gymnasium_records_a_video(name, tmp_path):
    env = RecordVideo(
        jpenv.gym_env(name, render_mode="rgb_array"), str(tmp_path / "videos"), disable_logger=True
    )
    _, info = env.reset(seed=0)
    for _ in range(2):
        *_, info = env.step(np.flatnonzero(info["action_mask"])[0])
    last = env.render()
    env.close()
    (video,) = (tmp_path / "videos").glob("*.mp4")
    facts, *frames = read_frames(str(video))
    assert facts["size"] == last.shape[1::-1] and len(frames) >= 3
    assert np.abs(np.frombuffer(frames[-1], np.uint8) - last.ravel().astype(int)).mean() < 8


def test_pixels_show_what_the_mover_knows():
    env = jpenv.env("parts", render_mode="rgb_array")
    env.reset(seed=0)
    assert np.array_equal(env.render(), env.position.resample(0, 1).picture(0).array())


def test_human_mode_prints_where_there_is_no_display(capsys):
    env = jpenv.env("world", render_mode="human")
    env.reset(seed=0)
    assert capsys.readouterr().out.strip() == env.position.render(0)
    env.close()
