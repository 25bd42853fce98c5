import contextlib
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from PIL import Image

import cugfx

BACKGROUND = (32, 32, 32)


def noise(*shape):
    return np.random.default_rng(shape).integers(256, size=shape, dtype=np.uint8)


def texels_of(gl, texture):
    """Reads a texture through OpenGL, as an application's renderer sees it."""
    width, height = texture.size
    seen = gl.external_texture(texture.name, texture.size, 4, 0, "f1")
    return np.frombuffer(seen.read(), np.uint8).reshape(height, width, 4)


def saved(window, folder):
    window.save(folder / "window.png")
    return np.asarray(Image.open(folder / "window.png").convert("RGB"))


def box_of(pixels, colour):
    """Gives the left, top, width and height of the one rectangle that has this colour."""
    rows, columns = np.nonzero((pixels == colour).all(axis=2))
    box = (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
    assert len(rows) == box[2] * box[3]
    return box


@contextlib.contextmanager
def raises(code, text):
    with pytest.raises(cugfx.Error, match=text) as caught:
        yield
    assert caught.value.code == code


def start_script(source, **environment):
    """Starts a program of its own. A variable that is None is left out of its environment."""
    variables = {name: value for name, value in (os.environ | environment).items() if value is not None}
    command = [sys.executable, "-c", "import cugfx, numpy as np\n" + textwrap.dedent(source)]
    return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(script):
    try:
        output, errors = script.communicate(timeout=60)
    finally:
        script.kill()
    return script.returncode, output, errors
