"""Moves tensors into and out of the textures and buffers of the application's OpenGL context."""

from collections.abc import Sequence
from typing import Self, TypeVar

from cugfx import _native, _streams, _tensors
from cugfx._streams import Stream
from cugfx._tensors import ColorMap, Layout, Range, Tensor

__all__ = ["Buffer", "Context", "MappedBuffer", "Texture"]

_Out = TypeVar("_Out", bound=Tensor)


class Texture:
    """A texture that tensors can be written to and read from. `Context` makes one.

    Each call takes effect after the OpenGL commands so far, and before those that follow.
    """

    def __init__(self, native: _native.Texture) -> None:
        self._native = native

    @property
    def name(self) -> int:
        """The OpenGL name to draw with. A ring's changes with each `write`, and a created texture's with a `resize`."""
        return self._native.name()

    @property
    def size(self) -> tuple[int, int]:
        """The width and height."""
        return self._native.size()

    @property
    def format(self) -> str:
        """The name of the format, such as "rgba8_unorm"."""
        return self._native.format()

    def write(
        self,
        tensor: Tensor,
        *,
        range: Range | None = None,
        cmap: ColorMap | None = None,
        layout: Layout | None = None,
        flip: bool = False,
        stream: Stream | None = None,
    ) -> None:
        """Converts a tensor to the texture's format, and stretches it if it has another size.

        The keywords are those of `Window.show`. The tensor's first row becomes the texture's row 0, or with `flip` its
        last. The tensor may be freed or written again as soon as this returns.
        """
        keywords = _tensors.keywords(layout, range, cmap, flip)
        _tensors.lend(tensor, stream, lambda lent: self._native.write(lent, keywords), writes=False)

    def read(
        self,
        out: _Out,
        *,
        range: Range | None = None,
        layout: Layout | None = None,
        flip: bool = False,
        stream: Stream | None = None,
    ) -> _Out:
        """Fills `out`, which has the texture's size and any type, layout and strides, and returns it."""
        keywords = _tensors.keywords(layout, range, None, flip)
        _tensors.lend(out, stream, lambda lent: self._native.read(lent, keywords), writes=True)
        return out

    def resize(self, size: tuple[int, int]) -> None:
        """Gives the texture a new width and height, and clears it."""
        self._native.resize(size)


class MappedBuffer:
    """A buffer's elements as a DLPack tensor, for `from_dlpack`. Use what that gives only inside the `with` block."""

    def __init__(self, native: _native.Mapping, device: int | None) -> None:
        self._native = native
        self._device = (_tensors.CPU, 0) if device is None else (_tensors.CUDA, device)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self._device):
            raise BufferError("a mapped buffer is shared where it lies, and never copied")
        # With -1 the consumer says that it sees to the order itself.
        consumer = None if stream == -1 else _streams.number_of(stream or 0)
        return self._native.lend(consumer).__dlpack__(max_version=max_version)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._native.end()


class Buffer:
    """A buffer object of the application's. `Context.buffer` makes one."""

    def __init__(self, native: _native.Buffer, device: int | None) -> None:
        self._native = native
        self._device = device

    def map(self, dtype: object, shape: Sequence[int] = (-1,), *, stream: Stream | None = None) -> MappedBuffer:
        """Takes the buffer from OpenGL until the end of a `with` block.

        `dtype` is a name such as "float32", or a type of NumPy's or PyTorch's. One side of the shape may be -1, for as
        many as fit. OpenGL gets the buffer back after the work on `stream`, and on each stream that was current for a
        `from_dlpack`.
        """
        name = str(getattr(dtype, "__name__", dtype)).rpartition(".")[2]
        chosen = _streams.likeliest(self._device) if stream is None else _streams.number_of(stream)
        return MappedBuffer(self._native.map(name, shape, chosen), self._device)


class Context:
    """Borrows the OpenGL context that is current, whichever library made it.

    That context, or one that shares its objects, must be current for each later call. With no NVIDIA GPU, or with the
    graphics on another GPU, everything works through the host.
    """

    def __init__(self) -> None:
        self._native = _native.Context.open()

    @property
    def device(self) -> int | None:
        """The CUDA device on which tensors need no copy, or None if there is no NVIDIA GPU."""
        return self._native.device()

    def texture(self, name: int) -> Texture:
        """Shares a texture of the application's, which must have storage. This is slow, so keep the result."""
        return Texture(self._native.register_texture(name))

    def create_texture(self, size: tuple[int, int], format: str = "rgba8_unorm", *, ring: int = 1) -> Texture:
        """Makes a texture with this width and height.

        With a `ring` of 2 to 16, that many textures take turns, so that CUDA writes one while OpenGL draws another.
        """
        return Texture(self._native.create_texture(size, format, ring))

    def buffer(self, name: int) -> Buffer:
        """Shares a buffer object of the application's. This is slow, so keep the result."""
        return Buffer(_native.Buffer.register(self._native, name), self.device)

    def wait(self) -> None:
        """Waits for all the work that this context has queued."""
        self._native.wait()
