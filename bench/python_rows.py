"""Times the Python package beside the usual recipe: convert and pad with PyTorch, map, copy, unmap.

It needs PyTorch, moderngl and cuda-bindings, and a display for the row with a window.
"""

import argparse
import json
import os
import pathlib
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import moderngl
import torch
from cuda.bindings import runtime as cudart

import cugfx

FRAMES, IN_FLIGHT = 120, 3
FULL_HD, ULTRA_HD = (1920, 1080), (3840, 2160)
GL_TEXTURE_2D = 0x0DE1
# A trial gives its microseconds a frame, and the number of frames that were wrong.
Trial = Callable[[], tuple[float, int]]


def checked(result: tuple[Any, ...]) -> Any:
    if result[0] != cudart.cudaError_t.cudaSuccess:
        raise RuntimeError(result[0])
    return result[-1]


class Recipe:
    """Has the calls of `cugfx.gl.Texture` that the rows use."""

    def __init__(self, gl: moderngl.Context, size: tuple[int, int]) -> None:
        self.name = gl.texture(size, 4).glo
        self._resource = checked(cudart.cudaGraphicsGLRegisterImage(self.name, GL_TEXTURE_2D, 0))
        self._padded = torch.full((size[1], size[0], 4), 255, dtype=torch.uint8, device="cuda")

    def _copy(self, *, to_texture: bool) -> None:
        stream = torch.cuda.current_stream().cuda_stream
        rows, pitch, data = len(self._padded), self._padded.stride(0), self._padded.data_ptr()
        size = (pitch, rows, cudart.cudaMemcpyKind.cudaMemcpyDeviceToDevice, stream)
        checked(cudart.cudaGraphicsMapResources(1, self._resource, stream))
        array = checked(cudart.cudaGraphicsSubResourceGetMappedArray(self._resource, 0, 0))
        if to_texture:
            checked(cudart.cudaMemcpy2DToArrayAsync(array, 0, 0, data, pitch, *size))
        else:
            checked(cudart.cudaMemcpy2DFromArrayAsync(data, pitch, array, 0, 0, *size))
        checked(cudart.cudaGraphicsUnmapResources(1, self._resource, stream))

    def write(self, tensor: torch.Tensor) -> None:
        self._padded[..., :3] = tensor.mul(255).clamp_(0, 255)
        self._copy(to_texture=True)

    def read(self, out: torch.Tensor) -> None:
        self._copy(to_texture=False)
        torch.mul(self._padded[..., :3], 1 / 255, out=out)


class Frames:
    """Makes the trials. Each frame has a grey of its own, of which both corners and the centre are checked."""

    def __init__(self) -> None:
        self.gl = moderngl.create_context(standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
        self._log = self.gl.simple_framebuffer((3, FRAMES))
        program = self.gl.program(
            "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID * 4 % 8 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
            """#version 330
            uniform sampler2D picture; out vec4 color;
            void main() { color = texelFetch(picture, (textureSize(picture, 0) - 1) * int(gl_FragCoord.x) / 2, 0); }""",
        )
        self._logger = self.gl.vertex_array(program, [])
        self._weights = torch.randn(2048, 2048, device="cuda", dtype=torch.bfloat16)

    def _time(self, frame: Callable[[int], None]) -> float:
        events = [torch.cuda.Event() for _ in range(IN_FLIGHT)]
        torch.cuda.synchronize()
        start = time.perf_counter()
        for index in range(FRAMES):
            events[index % IN_FLIGHT].synchronize()
            frame(index)
            events[index % IN_FLIGHT].record()
        self.gl.finish()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1e6 / FRAMES

    def _train(self) -> None:
        for _ in range(60):
            torch.relu_(self._weights @ self._weights)

    def _time_beside_training(self, frame: Callable[[int], None]) -> float:
        def step(index: int) -> None:
            self._train()
            frame(index)

        return self._time(step) - self._time(lambda _: self._train())

    @staticmethod
    def _greys(size: tuple[int, int]) -> list[torch.Tensor]:
        return [torch.full((size[1], size[0], 3), grey / 5, dtype=torch.float16, device="cuda") for grey in range(5)]

    def writing(self, texture: Recipe | cugfx.gl.Texture, size: tuple[int, int], *, busy: bool = False) -> Trial:
        tensors = self._greys(size)

        def frame(index: int) -> None:
            texture.write(tensors[index % 5])
            self.gl.external_texture(texture.name, size, 4, 0, "f1").use()
            self._log.viewport = (0, index, 3, 1)
            self._logger.render(vertices=3)

        def trial() -> tuple[float, int]:
            self._log.use()
            self._log.clear(0.5, 0.5, 0.5, viewport=(3, FRAMES))
            microseconds = self._time_beside_training(frame) if busy else self._time(frame)
            logged = self._log.read(viewport=(3, FRAMES))
            return microseconds, sum(abs(byte - at // 9 % 5 * 51) > 1 for at, byte in enumerate(logged))

        return trial

    def reading(self, texture: Recipe | cugfx.gl.Texture, size: tuple[int, int], *, whole: bool = False) -> Trial:
        """OpenGL draws each frame's first pixels, or with `whole` all of them. Only what it draws is checked."""
        target = self.gl.framebuffer(self.gl.external_texture(texture.name, size, 4, 0, "f1"))
        out = self._greys(size)[0]
        log = torch.empty(FRAMES, 3, 3, dtype=torch.float16, device="cuda")
        samples = out.view(-1, 3)[:: (size[0] * size[1] - 1) // 2] if whole else out[0, :3]

        def frame(index: int) -> None:
            target.clear(*[index % 5 / 5] * 4, viewport=size if whole else (8, 8))
            texture.read(out=out)
            log[index] = samples

        def trial() -> tuple[float, int]:
            log.fill_(-1)
            microseconds = self._time(frame)
            expected = torch.arange(FRAMES, device="cuda")[:, None, None] % 5 / 5
            return microseconds, int(((log - expected).abs() > 0.005).sum())

        return trial

    def showing(self, size: tuple[int, int]) -> Trial:
        """The window shows only the newest frame, sixty times a second, so single frames cannot be checked."""
        tensors = self._greys(size)
        window = cugfx.Window("cugfx's benchmark")
        return lambda: (self._time_beside_training(lambda index: window.show(tensors[index % 5])), 0)


def contests(frames: Frames) -> Iterator[tuple[str, Trial, Trial]]:
    gfx = cugfx.gl.Context()
    recipe, small_recipe = Recipe(frames.gl, ULTRA_HD), Recipe(frames.gl, FULL_HD)
    texture, small = (gfx.texture(frames.gl.texture(size, 4).glo) for size in (ULTRA_HD, FULL_HD))
    writing = frames.writing(recipe, ULTRA_HD)
    yield "python.write", writing, frames.writing(texture, ULTRA_HD)
    yield "python.write.ring3", writing, frames.writing(gfx.create_texture(ULTRA_HD, ring=3), ULTRA_HD)
    yield "python.read", frames.reading(recipe, ULTRA_HD), frames.reading(texture, ULTRA_HD)
    drawn = frames.reading(recipe, ULTRA_HD, whole=True)
    yield "python.read.drawn", drawn, frames.reading(texture, ULTRA_HD, whole=True)
    yield "python.read.drawn.own", drawn, frames.reading(gfx.create_texture(ULTRA_HD), ULTRA_HD, whole=True)
    busy = frames.writing(small_recipe, FULL_HD, busy=True)
    yield "python.busy", busy, frames.writing(small, FULL_HD, busy=True)
    if "DISPLAY" in os.environ:
        yield "python.busy.window", busy, frames.showing(FULL_HD)


def measure(name: str, baseline: Trial, ours: Trial, repeats: int) -> dict[str, Any]:
    rounds = [(baseline(), ours()) for _ in range(repeats + 1)]
    # The first round only warms up.
    theirs, own = (statistics.median(pair[side][0] for pair in rounds[1:]) for side in (0, 1))
    wrong = sum(trial[1] for pair in rounds for trial in pair)
    print(f"{name:30} {theirs:12.1f} {own:10.1f} {theirs - own:10.1f} {theirs / own:6.2f}x {wrong:6}", flush=True)
    return {"name": name, "baseline_us": theirs, "cugfx_us": own, "ratio": theirs / own, "wrong": wrong}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", default="", metavar="TEXT", help="only the rows whose name contains TEXT")
    parser.add_argument("--json", type=pathlib.Path, metavar="FILE", help="also write the results to FILE")
    parser.add_argument("--repeats", type=int, default=7, choices=range(5, 1001), metavar="N")
    options = parser.parse_args()

    gpu, driver = torch.cuda.get_device_name(), pathlib.Path("/sys/module/nvidia/version").read_text().strip()
    print(f"{gpu}, driver {driver}")
    print(f"{'row':30} {'baseline us':>12} {'cugfx us':>10} {'saved us':>10} {'ratio':>7} {'wrong':>6}")
    rows = [measure(*contest, options.repeats) for contest in contests(Frames()) if options.filter in contest[0]]
    if not rows:
        parser.error(f"no row's name contains '{options.filter}'")
    if options.json:
        options.json.write_text(json.dumps({"gpu": gpu, "driver": driver, "rows": rows}, indent=2) + "\n")
    return int(any(row["wrong"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
