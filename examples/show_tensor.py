"""Draws PyTorch tensors into an OpenGL texture through the plugin, and checks them by reading the texture back.

usage: python3 show_tensor.py path/to/libcugfx.so
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p

import torch

WIDTH, HEIGHT = 321, 200
GL_TEXTURE_2D, GL_PACK_ALIGNMENT = 0xDE1, 0xD05
GL_RGBA8, GL_RGBA, GL_RGB, GL_UNSIGNED_BYTE = 0x8058, 0x1908, 0x1907, 0x1401
EGL_PLATFORM_DEVICE, EGL_OPENGL_API = 0x313F, 0x30A2

cugfx = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libcugfx.so")
cugfx.cugfx_last_error.restype = c_char_p
egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = c_void_p
ctypes.pythonapi.PyCapsule_GetPointer.restype = c_void_p


class DrawDesc(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint),
        ("planar", c_uint),
        ("flip", c_uint),
        ("transfer", c_uint),
        ("stream", c_void_p),
    )


def must(status: int) -> None:
    if status != 0:
        raise RuntimeError(cugfx.cugfx_last_error().decode())


def gl(name: str, *arguments: object) -> c_void_p:
    """Calls a function of OpenGL or EGL."""
    return c_void_p(ctypes.CFUNCTYPE(c_void_p)(egl.eglGetProcAddress(name.encode()))(*arguments))


def make_texture() -> c_uint:
    """The application's part: an OpenGL context with no window, and a texture."""
    device, name = c_void_p(), c_uint()
    gl("eglQueryDevicesEXT", 1, byref(device), byref(c_int()))
    display = gl("eglGetPlatformDisplayEXT", EGL_PLATFORM_DEVICE, device, None)
    gl("eglInitialize", display, None, None)
    gl("eglBindAPI", EGL_OPENGL_API)
    gl("eglMakeCurrent", display, None, None, gl("eglCreateContext", display, None, None, None))
    gl("glGenTextures", 1, byref(name))
    gl("glBindTexture", GL_TEXTURE_2D, name)
    gl("glTexImage2D", GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, None)
    gl("glPixelStorei", GL_PACK_ALIGNMENT, 1)
    return name


def read_texture() -> torch.Tensor:
    pixels = torch.zeros(HEIGHT, WIDTH, 3, dtype=torch.uint8)
    gl("glGetTexImage", GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, c_void_p(pixels.data_ptr()))
    return pixels


def draw(context: c_void_p, image: c_void_p, tensor: torch.Tensor) -> None:
    capsule = torch.utils.dlpack.to_dlpack(tensor)
    managed = c_void_p(ctypes.pythonapi.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor"))
    desc = DrawDesc(ctypes.sizeof(DrawDesc), stream=torch.cuda.current_stream().cuda_stream)
    must(cugfx.cugfx_draw_tensor(context, image, managed, byref(desc)))


def main() -> None:
    texture = make_texture()
    context, image = c_void_p(), c_void_p()
    must(cugfx.cugfx_gl_context_create(egl.eglGetProcAddress, None, byref(context)))
    must(cugfx.cugfx_gl_register_texture(context, texture, None, byref(image)))

    with torch.cuda.stream(torch.cuda.Stream()):
        wide = torch.randint(256, (HEIGHT, 2 * WIDTH, 4), dtype=torch.uint8, device="cuda")
        picture = wide[:, ::2, :3]
        for tensor in (picture, (255 - picture).permute(2, 0, 1).contiguous() / 255, picture.half() / 255):
            draw(context, image, tensor)
            expected = 255 - picture if tensor.shape[0] == 3 else picture
            if not torch.equal(read_texture(), expected.cpu()):
                sys.exit(f"the texture does not show the {tensor.dtype} tensor")
            print(f"the texture shows {tensor.dtype} {tuple(tensor.shape)} with strides {tensor.stride()}")

    must(cugfx.cugfx_destroy(image))
    must(cugfx.cugfx_destroy(context))


if __name__ == "__main__":
    main()
