import os
import pathlib
import time
import weakref
from typing import Self

from cugfx import _native, _tensors
from cugfx._streams import Stream
from cugfx._tensors import ColorMap, Layout, Range, Tensor


class Window:
    """A window that shows tensors side by side. A thread of cugfx's keeps it drawn, however busy the caller is.

    `size` is its width and height. With `headless` it needs no display, and its pictures are seen only through `save`.
    It closes at the end of a `with` block, when it is dropped, and at exit.
    """

    __module__ = "cugfx"

    def __init__(self, title: str = "cugfx", size: tuple[int, int] = (1280, 720), *, headless: bool = False) -> None:
        glfw = pathlib.Path(_native.__file__).with_name("libglfw.so")
        self._viewer = _native.Viewer.open(title, size, bool(headless), os.fsencode(glfw))
        self._headless = headless
        self._close = weakref.finalize(self, self._viewer.close)

    @property
    def open(self) -> bool:
        """Whether the window is still there. The user closes it with its button or with Escape."""
        return self._viewer.is_open()

    def show(
        self,
        tensor: Tensor,
        name: str = "",
        *,
        range: Range | None = None,
        cmap: ColorMap | None = None,
        layout: Layout | None = None,
        flip: bool = False,
        stream: Stream | None = None,
    ) -> None:
        """Shows a tensor in place of the picture with this name, and never waits for the monitor.

        The tensor's shape is HW, HWC or CHW, perhaps in a batch of one. Give `layout` if it could be either of the last
        two. Its first row is at the top, unless `flip` is set. `range` gives the numbers for black and white, which are
        by default 0 and 1 for floats, and 0 and 255 for bytes. `cmap` colours a tensor of one channel.

        The work goes on the current stream of the tensor's library, or on `stream`. The tensor may be freed or written
        again as soon as this returns.
        """
        keywords = _tensors.keywords(layout, range, cmap, flip)
        _tensors.lend(tensor, stream, lambda lent: self._viewer.show(str(name), lent, keywords), writes=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the window as a PNG file, once the GPU has made every picture that was shown."""
        self._viewer.save(os.fsencode(path))

    def wait(self) -> None:
        """Waits until the user closes the window. It returns at once if the window is headless."""
        while not self._headless and self.open:
            time.sleep(0.02)

    def close(self) -> None:
        """Closes the window and frees its pictures. `show` then does nothing."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


_shared_windows: dict[bool, Window] = {}


def imshow(
    tensor: Tensor,
    name: str = "",
    *,
    range: Range | None = None,
    cmap: ColorMap | None = None,
    layout: Layout | None = None,
    flip: bool = False,
    stream: Stream | None = None,
    headless: bool = False,
) -> Window:
    """Shows a tensor as `Window.show` does, in a window that all calls share, and returns that window.

    It opens the window again if that has been closed. To keep it up at the end of a script, call its `wait`.
    """
    window = _shared_windows.get(headless)
    if window is None or not window.open:
        window = _shared_windows[headless] = Window(headless=headless)
    window.show(tensor, name, range=range, cmap=cmap, layout=layout, flip=flip, stream=stream)
    return window
