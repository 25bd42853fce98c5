"""PyTorch, CuPy and JAX on a GPU. Each test keeps its stream busy, so that a missing order gives a wrong picture."""

import importlib
import os
import threading
import time

import numpy as np
import pytest
from support import noise, raises, saved, texels_of

PICTURE = noise(200, 320, 3)


def on_gpu(library, has_gpu):
    required = "CUGFX_REQUIRE_GPU" in os.environ
    module = importlib.import_module(library) if required else pytest.importorskip(library)
    if not required and not has_gpu(module):
        pytest.skip("there is no NVIDIA GPU")
    return module


@pytest.fixture
def torch():
    return on_gpu("torch", lambda torch: torch.cuda.is_available())


@pytest.fixture
def cupy():
    return on_gpu("cupy", lambda cupy: cupy.is_available())


@pytest.fixture
def jax():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    return on_gpu("jax", lambda jax: jax.default_backend() == "gpu")


def late(torch, array):
    """Gives a tensor that gets its numbers only some milliseconds from now, on the current stream."""
    source = torch.from_numpy(array).cuda()
    tensor = torch.zeros_like(source)
    torch.cuda._sleep(60_000_000)
    return tensor.copy_(source)


@pytest.mark.parametrize("ring", [1, 3])
def test_pytorch_may_write_its_tensor_again_at_once(torch, gl, gfx, ring):
    texture = gfx.create_texture((320, 200), ring=ring)
    for turn in range(4):
        with torch.cuda.stream(torch.cuda.Stream() if turn % 2 else torch.cuda.default_stream()):
            tensor = late(torch, PICTURE + turn)
            texture.write(tensor)
            tensor.zero_()
        np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], PICTURE + turn)


def test_pytorchs_tensors_come_as_a_model_gives_them(torch, window, tmp_path):
    planes = torch.from_numpy(PICTURE).cuda().permute(2, 0, 1)[None] / 127.5 - 1
    window.show(planes.requires_grad_() * 1, range=(-1, 1))
    np.testing.assert_array_equal(saved(window, tmp_path), PICTURE)
    window.show(torch.from_numpy(PICTURE).cuda().bfloat16(), range=(0, 255), flip=True)
    np.testing.assert_array_equal(saved(window, tmp_path), PICTURE[::-1])
    pinned = torch.from_numpy(PICTURE).pin_memory()
    torch.cuda._sleep(60_000_000)
    window.show(pinned)
    pinned.zero_()
    np.testing.assert_array_equal(saved(window, tmp_path), PICTURE)


def test_a_named_stream_is_ordered_with_the_current_one(torch, gl, gfx):
    texture = gfx.create_texture((320, 200))
    named = torch.cuda.Stream()
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = late(torch, PICTURE)
        with torch.cuda.stream(named):
            torch.cuda._sleep(120_000_000)
        texture.write(tensor, stream=named)
        tensor.zero_()
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], PICTURE)


def test_showing_does_not_wait_and_a_dropped_tensor_is_held_only_until_it_is_read(torch, window, tmp_path):
    for _ in range(3):
        window.show(late(torch, PICTURE // 2))
    torch.cuda.synchronize()
    time.sleep(0.3)
    before = torch.cuda.memory_allocated()
    tensor = late(torch, PICTURE)
    torch.cuda._sleep(600_000_000)
    window.show(tensor)
    del tensor
    assert not torch.cuda.current_stream().query() and torch.cuda.memory_allocated() > before
    np.testing.assert_array_equal(saved(window, tmp_path), PICTURE)
    time.sleep(0.5)
    assert torch.cuda.memory_allocated() == before


def test_a_texture_is_read_into_part_of_a_batch(torch, gl, gfx):
    texture = gfx.texture(gl.texture((320, 200), 4, np.dstack([PICTURE, PICTURE[..., 0]])).glo)
    with torch.cuda.stream(torch.cuda.Stream()):
        batch = late(torch, np.full((2, 3, 200, 320), 7, np.float16))
        texture.read(out=batch[1])
        result = batch.cpu().numpy()
    np.testing.assert_allclose(result[1], PICTURE.transpose(2, 0, 1) / 255, atol=1e-3)
    assert (result[0] == 7).all()


def test_a_mapped_buffer_follows_the_stream_that_takes_it(torch, gl, gfx):
    own = gl.buffer(reserve=PICTURE.size * 4)
    with gfx.buffer(own.glo).map(torch.float32, (-1, 3)) as points, torch.cuda.stream(torch.cuda.Stream()):
        torch.from_dlpack(points).copy_(late(torch, PICTURE).reshape(-1, 3))
    assert own.read() == PICTURE.astype(np.float32).tobytes()


def test_a_library_whose_stream_is_unknown_is_waited_for_without_the_gil(torch, gl, gfx):
    class Unknown:
        def __init__(self, tensor):
            self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__

    texture = gfx.create_texture((320, 200))
    texture.write(torch.from_numpy(PICTURE // 2).cuda())
    stream = torch.cuda.Stream()
    was_busy = []
    with torch.cuda.stream(stream):
        tensor = late(torch, PICTURE)
        torch.cuda._sleep(1_000_000_000)
        threading.Timer(0.1, lambda: was_busy.append(not stream.query())).start()
        texture.write(Unknown(tensor))
        tensor.zero_()
    assert was_busy == [True]
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], PICTURE)


def test_cupy_works_on_its_current_stream(torch, cupy, gl, gfx):
    texture = gfx.create_texture((320, 200))
    own = gl.buffer(reserve=PICTURE.size)
    source = cupy.asarray(PICTURE)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        array = cupy.zeros_like(source)
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(200_000_000)
        array[...] = source
        texture.write(array)
        array.fill(0)
        with gfx.buffer(own.glo).map("uint8", PICTURE.shape, stream=stream) as mapped:
            texture.read(out=cupy.from_dlpack(mapped))
    np.testing.assert_array_equal(texels_of(gl, texture)[..., :3], PICTURE)
    assert own.read() == PICTURE.tobytes()


def test_jax_is_shown_and_never_written(jax, gfx, window, tmp_path):
    array = jax.numpy.asarray(PICTURE)
    window.show(255 - array)
    np.testing.assert_array_equal(saved(window, tmp_path), 255 - PICTURE)
    with raises("access_denied", "JAX"):
        gfx.create_texture((320, 200)).read(out=array)
