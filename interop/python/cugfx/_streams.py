"""Finds the CUDA stream to work on. Streams are numbers here, as DLPack has them."""

import sys
from typing import Protocol

from cugfx._error import Error

LEGACY = 1


class SupportsCudaStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


Stream = SupportsCudaStream | int


def number_of(stream: Stream) -> int:
    if isinstance(stream, int) and stream >= 0:
        return stream or LEGACY
    protocol = getattr(stream, "__cuda_stream__", None)
    if protocol is None:
        raise Error("invalid_argument", f"'stream': {stream!r} is neither a handle nor has __cuda_stream__")
    return int(protocol()[1]) or LEGACY


def current_of(library: str, device: int) -> int | None:
    """Gives a library's current stream on a device, if it has such a thing."""
    if library == "torch":
        return int(sys.modules["torch"].cuda.current_stream(device).cuda_stream) or LEGACY
    if library == "cupy":
        return int(sys.modules["cupy"].cuda.get_current_stream(device).ptr) or LEGACY
    return None


def likeliest(device: int | None) -> int:
    """Gives the stream that the application is most likely to use next. Any other would work too, but more slowly."""
    torch = sys.modules.get("torch")
    library = "torch" if torch is not None and torch.cuda.is_initialized() else "cupy"
    return (device is not None and library in sys.modules and current_of(library, device)) or LEGACY
