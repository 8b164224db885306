"""What a user does on the page, and what a bad server does to it."""

import io
import math
from contextlib import contextmanager

from playwright.sync_api import expect

GRID = [[(37, 10), (38, 90)], [(63, 10), (62, 90)], [(10, 37), (90, 38)], [(10, 63), (90, 62)]]
X_IN_0 = [[(15, 15), (31, 31)], [(31, 15), (15, 31)]]
O_IN_4 = [[(50 + 8 * math.cos(step / 2), 50 + 8 * math.sin(step / 2)) for step in range(14)]]


def png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def marks(page, section):
    return "".join(page.locator(f"#{section}-board > *").evaluate_all("cells => cells.map(c => c.dataset.mark)"))


def cell(page, section, number):
    return page.locator(f"#{section}-board [data-cell='{number}']")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, name, text):
    expect(page.locator(f"#{name}")).to_contain_text(text)


def upload(page, data, name="<b>.png"):
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": data})


def on_the_sheet(page, stroke):
    """From per cent of the sheet to pixels of the window."""
    box = page.locator("#sketch").bounding_box()
    return [{"x": box["x"] + x * box["width"] / 100, "y": box["y"] + y * box["height"] / 100} for x, y in stroke]


def draw(page, strokes):
    for stroke in strokes:
        for index, point in enumerate(on_the_sheet(page, stroke)):
            page.mouse.move(**point)
            if index == 0:
                page.mouse.down()
        page.mouse.up()


def ink(page):
    return page.locator("#sketch").evaluate("canvas => canvas.toDataURL()")


@contextmanager
def server(page, route, does):
    page.route(f"**/api/{route}*", lambda request: does(request))
    yield
    page.unroute(f"**/api/{route}*")


@contextmanager
def held_up(page, route):
    """The first request to that route gets no answer until the block ends. Call what it gives, to wait for that."""
    held = []
    page.route(f"**/api/{route}*", lambda request: request.continue_() if held else held.append(request))

    def arrived():
        while not held:
            page.wait_for_timeout(20)

    yield arrived
    held[0].continue_()
