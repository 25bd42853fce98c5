import gc
import pickle
import threading
import weakref

import numpy as np
import pytest
from support import finish, noise, raises, start_script, texels_of

import cugfx

PICTURE = noise(21, 34, 3)
FORMS = {
    "hwc": PICTURE,
    "chw": PICTURE.transpose(2, 0, 1).copy(),
    "batch": PICTURE.transpose(2, 0, 1)[None],
    "half": (PICTURE / 255).astype(np.float16),
    "double": PICTURE / 255,
    "int64": PICTURE.astype(np.int64),
    "uint16": PICTURE.astype(np.uint16) * 257,
    "every other column": PICTURE.repeat(2, axis=1)[:, ::2],
    "negative strides": PICTURE[::-1, :, ::-1].copy()[::-1, :, ::-1],
}


@pytest.mark.parametrize("form", FORMS)
def test_any_type_and_layout_reaches_the_applications_texture(gl, gfx, form):
    own = gl.texture((34, 21), 4)
    texture = gfx.texture(own.glo)
    texture.write(FORMS[form])
    assert (texture.name, texture.size, texture.format) == (own.glo, (34, 21), "rgba8_unorm")
    np.testing.assert_array_equal(texels_of(gl, texture), np.dstack([PICTURE, np.full((21, 34), 255)]))


def test_a_texture_of_three_channels_is_written(gl, gfx):
    own = gl.texture((34, 21), 3)
    gfx.texture(own.glo).write(PICTURE, flip=True)
    assert own.read() == PICTURE[::-1].tobytes()


def test_a_range_and_a_colour_map_apply(gl, gfx):
    texture = gfx.create_texture((5, 1))
    numbers = np.array([[-2, -1, 0.2, 1, np.nan]], np.float32)
    texture.write(numbers, range=(-1, 1))
    assert texels_of(gl, texture)[0, :, 1].tolist() == [0, 0, 153, 255, 0]
    texture.write(numbers, range=(numbers[0, 1], 1), cmap="viridis")
    np.testing.assert_allclose(texels_of(gl, texture)[0, [1, 3], :3], [[68, 1, 84], [253, 231, 37]], atol=1)
    texture.write(np.full((1, 5), 0.7), range=(0.7, 0.7))
    assert texels_of(gl, texture)[..., :3].max() == 0


def test_a_tensor_of_another_size_is_stretched(gl, gfx):
    texture = gfx.create_texture((8, 6))
    texture.write(np.broadcast_to(np.array([10, 20, 30], np.uint8)[:, None, None], (3, 50, 70)))
    assert (texels_of(gl, texture) == (10, 20, 30, 255)).all()


def test_reading_fills_only_the_part_that_is_given(gl, gfx):
    texels = noise(21, 34, 4)
    texture = gfx.texture(gl.texture((34, 21), 4, texels).glo)
    batch = np.full((3, 3, 21, 34), 7, np.float32)
    texture.read(out=batch[1], range=(-1, 1))
    np.testing.assert_allclose(batch[1], texels.transpose(2, 0, 1)[:3] / 127.5 - 1, atol=1e-6)
    assert (batch[[0, 2]] == 7).all()
    wide = np.zeros((21, 68), np.uint8)
    assert texture.read(out=wide[:, ::2]).base is wide
    np.testing.assert_array_equal(wide[:, ::2], texels[..., 0])
    assert not wide[:, 1::2].any()


def test_a_ring_always_names_what_was_last_written(gl, gfx):
    ring = gfx.create_texture((9, 5), "rgba8_unorm", ring=3)
    names = set()
    for frame in range(8):
        if frame == 5:
            ring.resize((6, 7))
        picture = np.full((*ring.size[::-1], 4), frame, np.uint8)
        ring.write(picture)
        np.testing.assert_array_equal(texels_of(gl, ring), picture)
        np.testing.assert_array_equal(ring.read(out=np.ones_like(picture)), picture)
        names |= {ring.name} if frame < 5 else set()
    assert (len(names), ring.size) == (3, (6, 7))


def test_an_ambiguous_shape_needs_its_layout(gl, gfx):
    texture = gfx.create_texture((3, 3))
    cube = noise(3, 3, 3)
    with raises("invalid_argument", r"\(3, 3, 3\).*layout="):
        texture.write(cube)
    texture.write(cube, layout="chw")
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], cube.transpose(1, 2, 0))
    texture.write(cube, layout="hwc")
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], cube)
    texture.write(cube[0])
    np.testing.assert_array_equal(texels_of(gl, texture)[..., 2], cube[0])


def test_bad_input_is_refused_and_loses_nothing(gl, gfx):
    texture = gfx.create_texture((34, 21))
    texture.write(PICTURE)
    frozen = PICTURE.copy()
    frozen.flags.writeable = False
    for code, text, call in [
        ("invalid_argument", "list is not a tensor", lambda: texture.write([[1, 2]])),
        ("invalid_argument", "1 dimensions", lambda: texture.write(np.zeros(5))),
        ("invalid_argument", r"\(2, 3, 21, 34\)", lambda: texture.write(np.zeros((2, 3, 21, 34)))),
        ("invalid_argument", r"\(0, 9\)", lambda: texture.write(np.zeros((0, 9)))),
        ("invalid_argument", "1 to 4 channels", lambda: texture.write(PICTURE, layout="chw")),
        ("invalid_argument", "cannot share", lambda: texture.write(np.zeros((2, 2), object))),
        ("unsupported_format", "convert them", lambda: texture.write(np.zeros((2, 2), complex))),
        ("invalid_argument", "'jet' is not one of.*turbo", lambda: texture.write(PICTURE[..., 0], cmap="jet")),
        ("invalid_argument", "two numbers", lambda: texture.write(PICTURE, range=5)),
        ("invalid_argument", "finite", lambda: texture.write(PICTURE, range=(0, np.inf))),
        ("invalid_argument", "__cuda_stream__", lambda: texture.write(PICTURE, stream="fast")),
        ("invalid_argument", "21 rows of 34", lambda: texture.read(out=np.zeros((5, 5)))),
        ("access_denied", "read-only", lambda: texture.read(out=frozen)),
        ("invalid_argument", "cannot be 0x4", lambda: texture.resize((0, 4))),
        ("too_large", "1000000", lambda: texture.resize((10**6, 4))),
        ("unsupported_format", "rgb7", lambda: gfx.create_texture((4, 4), "rgb7")),
        ("invalid_argument", "1 to 16", lambda: gfx.create_texture((4, 4), ring=17)),
        ("invalid_argument", "texture", lambda: gfx.texture(4321)),
    ]:
        with raises(code, text):
            call()
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], PICTURE)
    texture.write(frozen)


def test_another_thread_is_told_that_it_has_no_context(gfx):
    texture = gfx.create_texture((4, 4))
    errors = []

    def use():
        for call in (cugfx.gl.Context, lambda: texture.write(PICTURE)):
            try:
                call()
            except cugfx.Error as error:
                errors.append(pickle.loads(pickle.dumps(error)))

    thread = threading.Thread(target=use)
    thread.start()
    thread.join()
    assert [(error.code, "current" in str(error)) for error in errors] == [("no_context", True)] * 2


def test_a_producer_from_before_dlpack_1_is_accepted_and_not_kept(gl, gfx):
    class Old:
        def __init__(self, array):
            self.array = array

        def __dlpack_device__(self):
            return self.array.__dlpack_device__()

        def __dlpack__(self, stream=None):
            return self.array.__dlpack__()

    texture = gfx.create_texture((34, 21))
    array = PICTURE.copy()
    watch = weakref.ref(array)
    texture.write(Old(array))
    array[:] = 0
    del array
    gc.collect()
    assert watch() is None
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], PICTURE)


def test_objects_may_be_dropped_in_any_order_or_left_for_the_exit():
    script = start_script("""
        import itertools, moderngl

        def make():
            gl = moderngl.create_context(standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
            gfx = cugfx.gl.Context()
            ring = gfx.create_texture((8, 8), ring=2)
            ring.write(np.ones((8, 8)))
            return {"gl": gl, "gfx": gfx, "ring": ring, "mapped": gfx.buffer(gl.buffer(reserve=8).glo).map("uint8")}

        for order in itertools.islice(itertools.permutations(["gl", "gfx", "ring", "mapped"]), 0, None, 3):
            objects = make()
            for name in order:
                getattr(objects.pop(name), "release", int)()
        left = make(), cugfx.imshow(np.ones((8, 8)), headless=True)
        print("done")
    """)
    assert finish(script)[:2] == (0, "done\n")
