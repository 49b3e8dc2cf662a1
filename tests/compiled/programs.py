"""Runs small programs in processes of their own, with a kernel cache of their own."""

import os
import subprocess
import sys
from pathlib import Path


def run(folder, source):
    main = folder / "main.py"
    # Writing the same text again would still make Numba drop what it cached for the file.
    if not main.exists() or main.read_text() != source:
        main.write_text(source)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_DISABLE_JIT"}
    environment["NUMBA_CACHE_DIR"] = str(folder / "cache")
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    command = [sys.executable, "main.py"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done
