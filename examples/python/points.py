"""Draws a tensor of points with moderngl, and reads the picture back into a tensor. It needs no display."""

import moderngl
import torch

import cugfx

COUNT, SIDE = 100_000, 512
VERTEX_SHADER = "#version 330\nin vec3 position; void main() { gl_Position = vec4(position, 1); }"
FRAGMENT_SHADER = "#version 330\nout vec4 color; void main() { color = vec4(1); }"


def main() -> None:
    gl = moderngl.create_context(standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    vbo = gl.buffer(reserve=COUNT * 3 * 4)
    color = gl.texture((SIDE, SIDE), 4)
    framebuffer = gl.framebuffer(color)
    cloud = gl.vertex_array(gl.program(VERTEX_SHADER, FRAGMENT_SHADER), vbo, "position")

    gfx = cugfx.gl.Context()
    vertices, texture = gfx.buffer(vbo.glo), gfx.texture(color.glo)
    device = "cpu" if gfx.device is None else f"cuda:{gfx.device}"
    batch = torch.empty(4, 3, SIDE, SIDE, dtype=torch.float16, device=device)

    framebuffer.use()
    for index in range(len(batch)):
        xyz = torch.randn(COUNT, 3, device=device) * 0.05 * (index + 1)
        with vertices.map("float32", (-1, 3)) as points:
            torch.from_dlpack(points).copy_(xyz)
        framebuffer.clear()
        cloud.render(moderngl.POINTS)
        texture.read(out=batch[index])
    print("share of each picture that is lit:", batch.float().mean(dim=(1, 2, 3)).tolist())


if __name__ == "__main__":
    main()
