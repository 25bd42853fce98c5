"""Borrows other libraries' tensors through DLPack."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any, Literal, Protocol, SupportsFloat

from cugfx import _native, _streams
from cugfx._error import Error
from cugfx._holding import holder


class Tensor(Protocol):
    def __dlpack_device__(self) -> tuple[int, int]: ...


Layout = Literal["hwc", "chw"]
ColorMap = Literal["grey", "gray", "viridis", "magma", "turbo", "coolwarm"]
Range = tuple[SupportsFloat, SupportsFloat]

# These are DLPack's numbers for kinds of memory.
CPU, CUDA, PINNED, MANAGED = 1, 2, 3, 13
VERSION = (1, 0)


def keywords(layout: Layout | None, range: Range | None, cmap: ColorMap | None, flip: bool) -> _native.Keywords:
    try:
        low, high = range if range is not None else (0, 0)
        bounds = None if range is None else (float(low), float(high))
    except (TypeError, ValueError) as error:
        raise Error("invalid_argument", f"'range': it must be two numbers, not {range!r}") from error
    return _native.Keywords(layout and str(layout).lower(), bounds, cmap and str(cmap), bool(flip))


def _library_of(tensor: Tensor) -> str:
    """Names the tensor's library if it is one whose ways are known. Only one that is imported already can be."""
    for library, class_name in (("torch", "Tensor"), ("cupy", "ndarray"), ("jax", "Array")):
        if isinstance(tensor, getattr(sys.modules.get(library), class_name, ())):
            return library
    return ""


def _export(tensor: Any, stream: int | None) -> object:
    try:
        try:
            return tensor.__dlpack__(stream=stream, max_version=VERSION)
        except TypeError:
            # Before version 1.0 the protocol had no such keyword.
            return tensor.__dlpack__(stream=stream)
    except BufferError as error:
        raise Error("invalid_argument", f"'tensor': its library cannot share it: {error}") from error


def lend(tensor: Any, stream: _streams.Stream | None, use: Callable[[_native.Tensor], None], *, writes: bool) -> None:
    """Calls `use` with the tensor. Once this returns, the tensor's owner may free it or write it again."""
    if not hasattr(tensor, "__dlpack__"):
        raise Error("invalid_argument", f"'tensor': a {type(tensor).__name__} is not a tensor; it needs __dlpack__")
    kind, device = tensor.__dlpack_device__()
    if kind not in (CPU, CUDA, PINNED, MANAGED):
        raise Error("unreachable_memory", "'tensor': move it to the CPU or to a CUDA device")
    library = _library_of(tensor)
    if writes and library == "jax":
        raise Error("access_denied", "'out': JAX's arrays cannot be written; give another library's tensor")

    on_gpu = kind in (CUDA, MANAGED)
    owners = _streams.current_of(library, device) if on_gpu else None
    chosen = (owners or _streams.LEGACY) if stream is None else _streams.number_of(stream)
    scope: contextlib.AbstractContextManager[object] = contextlib.nullcontext()
    if library == "torch":
        # PyTorch shares a tensor only apart from its gradient, and only on the current device.
        tensor = tensor.detach()
        if on_gpu:
            scope = sys.modules["torch"].cuda.device(device)
    with scope:
        capsule = _export(tensor, chosen if on_gpu else None)
    if writes and not _native.is_writable(capsule):
        raise Error("access_denied", "'out': it is read-only")

    borrowed = _native.Tensor(capsule, chosen, owners or chosen)
    try:
        use(borrowed)
    finally:
        # With no stream of the owner's to order, only waiting keeps it from changing the tensor too soon.
        if owners is None and library != "jax":
            borrowed.wait()
        else:
            holder.hold(borrowed)
