"""A replay as a page with a slider, or as a GIF."""

import io
import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template
from typing import Any, Protocol

from PIL import Image

from ..compiled.resources import require_memory
from ..core.position import Position
from .artist import GameLog, artist_of
from .pictures import check_scale, elements, paint
from .scene import Scene

_MOVE_MILLISECONDS = 500
_END_MILLISECONDS = 4000
_PALETTE_FRAMES = 4
_FLAT_COLOURS = 80


class Recording(Protocol):
    """What is drawn of a `jpenv.Replay`."""

    names: tuple[str, ...]
    note: str
    actions: tuple[int, ...]

    @property
    def start(self) -> Position: ...

    def positions(self) -> Iterator[Position]: ...

    def noted_actions(self) -> list[int]: ...


def _logs(replay: Recording, seat: int | None) -> Iterator[GameLog]:
    """At the start, and after each move."""
    log = GameLog(replay.start, seat, replay.names)
    yield log
    for action in replay.noted_actions():
        log.play(action)
        yield log


def page(replay: Recording, seat: int | None = None, panel: str = "") -> str:
    """Frames are mostly alike, so each SVG element is stored once, and a frame as runs of their numbers.

    `panel` is HTML to go below the controls. Its script can call `show(move)`, and listen for "move".
    """
    numbers: dict[str, int] = {}
    frames = []
    for log in _logs(replay, seat):
        artist = log.artist
        layouts = [_runs(scene, numbers) for scene in (artist.scene(), artist.table_scene(narrow=True))]
        last = [f"{entry.move}. {' '.join(entry.events)}" for entry in log.entries[-1:]]
        text = last[0] if last else f"The start. {replay.note}"
        frames.append({"layouts": layouts, "status": f"{artist.clock()}. {artist.situation()}", "text": text})
    # Without "<", no name can end the script element.
    data = json.dumps({"elements": list(numbers), "frames": frames}, separators=(",", ":"))
    template = Template(Path(__file__).with_name("replay.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(replay.start.game.ruleset.title), data=data.replace("<", "\\u003c"), panel=panel
    )


def _runs(scene: Scene, numbers: dict[str, int]) -> list[list[int]]:
    """It adds the new elements to `numbers`."""
    runs: list[list[int]] = []
    for element in elements(scene):
        number = numbers.setdefault(element, len(numbers))
        if runs and runs[-1][1] == number:
            runs[-1][1] += 1
        else:
            runs.append([number, number + 1])
    return runs


def frame(replay: Recording) -> str:
    """The page, for a notebook's cell."""
    return f'<iframe srcdoc="{escape(page(replay))}" style="width:100%;aspect-ratio:4/3;border:0"></iframe>'


def gif(replay: Recording, seat: int | None, scale: float) -> bytes:
    scene = artist_of(replay.start, seat).scene()
    frames = len(replay.actions) + 1
    # Pillow holds each frame twice, at a byte for each pixel.
    size = 2 * frames * scene.width * scene.height * check_scale(scale) ** 2
    require_memory(
        size, f"scale: a GIF of {frames:,} frames at {scale:g}", "give a lower one, or save a page"
    )
    palette = _palette(replay, seat, scale)
    first, *rest = (
        paint(log.artist.scene(), scale).quantize(palette=palette, dither=Image.Dither.NONE)
        for log in _logs(replay, seat)
    )
    durations = [*[_MOVE_MILLISECONDS] * len(rest), _END_MILLISECONDS]
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=rest, duration=durations if rest else 0, loop=0)
    return content.getvalue()


def _palette(replay: Recording, seat: int | None, scale: float) -> Image.Image:
    """One for all frames, so that only what moves has to be stored. A spare colour means "unchanged"."""
    positions = list(replay.positions())
    chosen = positions[:: -max(len(positions) // _PALETTE_FRAMES, 1)]
    samples = [paint(artist_of(position, seat).scene(), scale) for position in chosen]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, row * sample.height))
    # The flat colours are kept as they are. The rest serve the smoothed edges.
    counted: Any = sorted(sheet.getcolors(sheet.width * sheet.height) or [], reverse=True)
    flat = [channel for _, colour in counted[:_FLAT_COLOURS] for channel in colour]
    palette = sheet.quantize(255 - _FLAT_COLOURS, Image.Quantize.MAXCOVERAGE)
    palette.putpalette(flat + (palette.getpalette() or [])[: 3 * (255 - _FLAT_COLOURS)])
    return palette
