"""Keeps tensors alive until the GPU has finished with them, so that their owners may drop them at once."""

import collections
import os
import threading
import time

from cugfx import _native

# A loop that ran far ahead of the GPU would otherwise keep many more tensors alive than it does without cugfx.
MOST_HELD = 8
SECONDS_BETWEEN_SWEEPS = 0.1


class Holder:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._held: collections.deque[_native.Tensor] = collections.deque()
        self._is_sweeping = False

    def hold(self, tensor: _native.Tensor) -> None:
        with self._lock:
            self._held.append(tensor)
            self._release_finished()
            oldest = self._held.popleft() if len(self._held) > MOST_HELD else None
            if self._held and not self._is_sweeping and threading.main_thread().is_alive():
                self._is_sweeping = True
                threading.Thread(target=self._sweep, name="cugfx", daemon=False).start()
        if oldest is not None:
            oldest.wait()

    def _release_finished(self) -> None:
        while self._held and self._held[0].is_done():
            self._held.popleft()

    def _sweep(self) -> None:
        """Lets go of the last tensors, which no later call may come to release.

        The thread is no daemon, so Python lets it finish before it tears the tensors' libraries down.
        """
        while True:
            time.sleep(SECONDS_BETWEEN_SWEEPS)
            with self._lock:
                self._release_finished()
                self._is_sweeping = bool(self._held) and threading.main_thread().is_alive()
                if not self._is_sweeping:
                    return

    def abandon(self) -> None:
        """A forked process cannot call CUDA, so it keeps its parent's tensors for good."""
        _inherited.append(self._held)
        self._lock = threading.RLock()
        self._held = collections.deque()
        self._is_sweeping = False


_inherited: list[object] = []
holder = Holder()
os.register_at_fork(after_in_child=holder.abandon)
