import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import ImageGrab
from support import BACKGROUND, box_of, finish, noise, raises, saved, start_script

import cugfx

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
needs_display = pytest.mark.skipif("DISPLAY" not in os.environ, reason="there is no display")


def plain(colour, width, height):
    return np.full((height, width, 3), colour, np.uint8)


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def count_on_screen(colour):
    return (np.asarray(ImageGrab.grab().convert("RGB")) == colour).all(axis=2).sum()


def test_a_picture_keeps_its_pixels_and_its_aspect_ratio(window, tmp_path):
    picture = noise(10, 8, 4)
    window.show(picture)
    pixels = saved(window, tmp_path)
    np.testing.assert_array_equal(pixels[:, 80:240], picture[..., :3].repeat(20, 0).repeat(20, 1))
    assert (pixels[:, :80] == BACKGROUND).all() and (pixels[:, 240:] == BACKGROUND).all()


def test_a_large_picture_is_reduced_without_aliasing(window, tmp_path):
    window.show(np.indices((1200, 1920)).sum(axis=0) % 2 == 0)
    np.testing.assert_allclose(saved(window, tmp_path), 127.5, atol=1)


def test_named_pictures_are_tiled_in_order_and_replaced_by_name(window, tmp_path):
    window.show(plain(BLUE, 7, 9), name="input")
    window.show(plain(GREEN, 20, 40), name="größe")
    window.show(plain(RED, 50, 50), name="input")
    pixels = saved(window, tmp_path)
    (left, top, width, height), green = box_of(pixels, RED), box_of(pixels, GREEN)
    assert width == height > 140 and 2 * green[2] == green[3] and left + width < green[0]
    assert not (pixels == BLUE).all(axis=2).any()
    assert (pixels[:top, left : left + width] == 255).all(axis=2).any()


def test_bad_input_is_refused_and_adds_no_tile(window, tmp_path):
    window.show(plain(RED, 16, 10))
    with raises("invalid_argument", "layout="):
        window.show(np.zeros((3, 40, 4)), name="other")
    with raises("too_large", "65536"):
        window.show(np.broadcast_to(0.0, (1, 70000)), name="other")
    with raises("invalid_argument", "missing"):
        window.save(tmp_path / "missing" / "window.png")
    with raises("invalid_argument", "size"):
        cugfx.Window(size=(0, 5), headless=True)
    assert (saved(window, tmp_path) == RED).all()


def test_a_closed_window_shows_nothing_and_imshow_opens_another(tmp_path):
    first = cugfx.imshow(plain(RED, 16, 9), headless=True)
    assert cugfx.imshow(plain(GREEN, 16, 9), headless=True) is first and first.open
    assert (saved(first, tmp_path) == GREEN).all()
    first.close()
    first.show(plain(RED, 16, 9))
    with raises("no_context", "closed"):
        first.save(tmp_path / "late.png")
    with cugfx.imshow(plain(BLUE, 16, 9), headless=True) as second:
        assert not first.open and (saved(second, tmp_path) == BLUE).all()


def test_the_applications_context_stays_current(gl, gfx, window):
    own = gl.texture((1, 1), 4)
    window.show(plain(RED, 5, 5))
    gfx.texture(own.glo).write(plain(GREEN, 5, 5))
    assert own.read() == bytes([*GREEN, 255])


def test_with_no_display_the_error_names_headless():
    status, _, errors = finish(start_script("cugfx.imshow(np.ones((2, 2)))", DISPLAY=None, WAYLAND_DISPLAY=None))
    assert status == 1 and "cugfx.Error" in errors and "no display" in errors and "headless=True" in errors


def test_a_forked_process_ends_without_touching_its_parents_window():
    script = start_script("""
        import os, sys
        window = cugfx.imshow(np.ones((2, 2)), headless=True)
        if os.fork() == 0:
            window.close()
            os._exit(7)
        print(os.waitstatus_to_exitcode(os.wait()[1]), window.open)
    """)
    assert finish(script)[:2] == (0, "7 True\n")


@needs_display
def test_the_last_picture_reaches_the_screen_with_no_further_call(window):
    window.show(plain(BLUE, 5, 5))
    with cugfx.Window("shown", (200, 100)) as shown:
        for colour in [RED] * 50 + [GREEN]:
            shown.show(plain(colour, 30, 30))
        soon(lambda: count_on_screen(GREEN) == 100 * 100)
    soon(lambda: count_on_screen(GREEN) == 0)


LOOP = """
    with cugfx.Window("looping", (100, 100)) as window:
        print("open", flush=True)
        while window.open:
            window.show(np.full((9, 9, 3), (0, 0, 1.0)))
    print("closed")
"""


@needs_display
@pytest.mark.skipif(shutil.which("xdotool") is None, reason="xdotool is not installed")
def test_the_picture_follows_a_resize_and_escape_ends_the_loop():
    script = start_script(LOOP)
    assert script.stdout.readline() == "open\n"
    found = ["xdotool", "search", "--sync", "--name", "looping"]
    subprocess.run([*found, "windowsize", "300", "150"], check=True, timeout=20)
    soon(lambda: count_on_screen(BLUE) == 150 * 150)
    subprocess.run([*found, "windowfocus", "--sync", "key", "--window", "0", "Escape"], check=True, timeout=20)
    assert finish(script)[:2] == (0, "closed\n")


@needs_display
def test_ctrl_c_ends_the_loop():
    script = start_script(LOOP)
    assert script.stdout.readline() == "open\n"
    soon(lambda: count_on_screen(BLUE) > 0)
    script.send_signal(signal.SIGINT)
    status, _, errors = finish(script)
    assert status == -signal.SIGINT and errors.endswith("KeyboardInterrupt\n")
