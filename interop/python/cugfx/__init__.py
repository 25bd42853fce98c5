"""Shows tensors in a window, and shares them with OpenGL, with no copy through the host.

A tensor is anything with `__dlpack__`, such as those of PyTorch, CuPy, JAX and NumPy.
"""

from cugfx import gl
from cugfx._error import Error
from cugfx._window import Window, imshow

__all__ = ["Error", "Window", "gl", "imshow"]
