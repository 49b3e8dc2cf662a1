"""`jpenv_agents.export`."""

import os
from pathlib import Path
from typing import Any

import jpenv
from jpenv import Game, OptionError
from jpenv.errors import needs_extra
from jpenv.files.writing import require_vacant_file, write_whole

from ..players.loading import load_network_player


def export(
    source: Any, game: str | Game, out: str | os.PathLike[str], /, *, overwrite: bool = False, **options: Any
) -> Path:
    """Writes a trained or shipped network as one ONNX file, which `load` plays without torch or its class.

    The file's outputs are compared with the network's before it is written. It needs the `export` extra.

    Args:
        source: Whatever `load` takes that has a network, such as a run folder or "ppo".
        game: The game that it plays, or its name.
        out: The file to write, whose name ends in `.onnx`.
        overwrite: Whether to replace a file that is there already.
        **options: For `load`, such as `network=MyNet`.

    Returns:
        The file's path.
    """
    game = jpenv.game(game)
    path = Path(os.path.expanduser(out))
    if path.suffix.lower() != ".onnx":
        raise OptionError(f"{out}: give a name that ends in .onnx")
    require_vacant_file(path, overwrite)
    player = load_network_player(source, game, "export", **options)
    with needs_extra("export", "exporting to ONNX"):
        import onnxruntime  # noqa: F401
        import onnxscript  # noqa: F401

        from .onnx_export import to_onnx
    write_whole(path, to_onnx(player, game, path))
    return path
