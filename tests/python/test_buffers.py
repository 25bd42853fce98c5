import numpy as np
import pytest
from support import raises

POINTS = np.arange(31, dtype=np.float32)


@pytest.fixture
def own(gl):
    return gl.buffer(POINTS)


def test_a_mapping_is_a_tensor_of_as_many_rows_as_fit(gfx, own):
    if gfx.device is not None:
        pytest.skip("NumPy cannot reach a GPU's memory")
    buffer = gfx.buffer(own.glo)
    with buffer.map(np.float32, (-1, 3)) as points:
        seen = np.from_dlpack(points)
        np.testing.assert_array_equal(seen, POINTS[:30].reshape(10, 3))
        seen *= -1
    assert own.read() == np.append(-POINTS[:30], POINTS[30]).tobytes()
    own.orphan(8)
    with buffer.map("int16") as shorts:
        assert np.from_dlpack(shorts).shape == (4,)


def test_misuse_is_refused_and_leaves_the_buffer_to_opengl(gfx, own):
    buffer = gfx.buffer(own.glo)
    with raises("out_of_range", "31 elements"):
        buffer.map("float32", (8, 4))
    with raises("invalid_argument", "one may be -1"):
        buffer.map("float32", (-1, -1))
    with raises("invalid_argument", "'vec3' is not one of float32"):
        buffer.map("vec3")
    with buffer.map("float32") as mapped:
        with raises("already_mapped", "mapped"):
            buffer.map("float32")
        with pytest.raises(BufferError):
            mapped.__dlpack__(copy=True)
    with raises("not_mapped", "ended"):
        mapped.__dlpack__()
    assert own.read() == POINTS.tobytes()
