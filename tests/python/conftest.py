import moderngl
import pytest

import cugfx


@pytest.fixture
def gl():
    context = moderngl.create_context(standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    yield context
    assert context.error == "GL_NO_ERROR"
    context.release()


@pytest.fixture
def gfx(gl):
    return cugfx.gl.Context()


@pytest.fixture
def window():
    with cugfx.Window(size=(320, 200), headless=True) as window:
        yield window
