"""The window of the "human" render mode. A process has one, and it uses Python's own Tk."""

import io
import os
import threading
import time
from typing import Any

from .raster import paint
from .scene import Scene

_SCREEN_SHARE = 0.9


class Window:
    def __init__(self) -> None:
        self._root: Any = None
        self._unavailable = False
        self._owner = os.getpid()
        self._shown_at = 0.0

    def open(self) -> bool:
        """False without a display or Tk, or once the user has closed the window."""
        # Tk works neither in a second thread nor in a forked process.
        if threading.current_thread() is not threading.main_thread():
            return False
        if self._root is None and not self._unavailable:
            self._root = _new_root()
            self._owner = os.getpid()
            self._unavailable = self._root is None
            if self._root is not None:
                self._root.protocol("WM_DELETE_WINDOW", self._dismiss)
        return not self._unavailable and self._owner == os.getpid()

    def show(self, scene: Scene, seconds: float) -> None:
        """Waits until the picture before has been up for `seconds`."""
        import tkinter

        root = self._root
        fit = min(root.winfo_screenwidth() / scene.width, root.winfo_screenheight() / scene.height)
        paint(scene, min(_SCREEN_SHARE * fit, 1)).save(pixels := io.BytesIO(), "PPM")
        time.sleep(max(self._shown_at + seconds - time.monotonic(), 0))
        # Tk keeps no reference to an image that it shows.
        root.picture = tkinter.PhotoImage(master=root, data=pixels.getvalue())
        root.children["picture"].configure(image=root.picture)
        root.title(scene.title)
        root.update()
        self._shown_at = time.monotonic()

    def close(self) -> None:
        if self._root is not None and self.open():
            self._root.destroy()
            self._root = None
        if self._root is None:
            self._unavailable = False

    def _dismiss(self) -> None:
        self.close()
        self._unavailable = True


def _new_root() -> Any:
    try:
        import tkinter
    except ImportError:
        return None
    try:
        root = tkinter.Tk()
    except tkinter.TclError:
        return None
    tkinter.Label(root, name="picture", borderwidth=0).pack()
    return root


WINDOW = Window()
