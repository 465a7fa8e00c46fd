"""The report, as headless Chromium shows it."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from gazecast import best_hiding_places, map_view
from gazecast.render.heat import PALETTE
from tests.worlds import box, floor, level_of, northward

NAME = "<img src=x onerror=alert(1)></script>{{ 7 * 7 }}.obj"
WIDTH, HEIGHT = 650, 400


@pytest.fixture(scope="module")
def result():
    level = level_of(floor(-12, -2, 12, 30), box((-3, 14, 0), (0, 14.3, 1.1)), box((2, 20, 0), (2.6, 20.6, 4), 0.3))
    return map_view(replace(level, name=NAME, missing_textures=(NAME,)), northward((WIDTH, HEIGHT)))


@pytest.fixture
def page(open_page, result, tmp_path):
    page = open_page(result.save(tmp_path))
    page.wait_for_selector("body[data-layer=gaze]")
    return page


def choose(page, label, layer):
    page.click(f"#layers span:text-is('{label}')")
    page.wait_for_selector(f"body[data-layer='{layer}']")


def on_page(page, row, column):
    box = page.locator("#stack").bounding_box()
    return box["x"] + (column + 0.5) / WIDTH * box["width"], box["y"] + (row + 0.5) / HEIGHT * box["height"]


def colour_at(page, row, column):
    with Image.open(io.BytesIO(page.screenshot())) as picture:
        return picture.convert("RGB").getpixel(tuple(map(int, on_page(page, row, column))))


def test_layers_and_opacity_change_what_is_shown(page, result):
    row, column = 222, 230  # over the low wall
    assert np.ptp(result.hiding[row - 2 : row + 3, column - 2 : column + 3]) < 0.05 < 0.5 < result.hiding[row, column]
    scene = pytest.approx(result.frame.colour[row, column].tolist(), abs=8)
    choose(page, "hiding", "hiding")
    page.fill("#opacity", "1")
    assert colour_at(page, row, column) == pytest.approx(
        PALETTE[round(255 * result.hiding[row, column])].tolist(), abs=12
    )
    assert "least visible fraction" in page.inner_text("#legend")
    page.fill("#opacity", "0")
    assert colour_at(page, row, column) == scene
    page.fill("#opacity", "1")
    choose(page, "scene only", "")
    assert colour_at(page, row, column) == scene
    choose(page, "salience", "salience")
    assert float(page.inner_text("#top")) == pytest.approx(result.salience.max(), abs=0.01)


@pytest.mark.parametrize("pixel", [(222, 230), (230, 645), (330, 17), (5, 300)])
def test_the_pointer_lists_what_the_pixelbank_holds(page, result, pixel):
    choose(page, "relevance", "relevance")
    page.mouse.move(*on_page(page, *pixel))
    row, column, value = map(
        float, re.match(r"Row (\d+), column (\d+): relevance ([\d.]+),", page.inner_text("#pixel")).groups()
    )
    entries = result.pixelbank.at(*pixel)
    depths = [float(text.removesuffix(" m")) for text in page.locator("#entries td:first-child").all_inner_texts()]
    assert (row, column) == pixel
    assert value == pytest.approx(result.relevance[pixel], abs=0.01)
    assert depths == pytest.approx([entry.depth for entry in entries], abs=0.051)
    assert page.locator("#plan .found").count() == len(entries)


def test_a_click_holds_a_pixel(page):
    page.mouse.click(*on_page(page, 222, 230))
    held = page.inner_text("#pixel")
    page.mouse.move(*on_page(page, 10, 10))
    assert page.inner_text("#pixel") == held != ""


def test_the_plan_has_the_cone_and_finds_a_hiding_place_at_its_coordinates(page, result):
    best = result.pixelbank.placements[best_hiding_places(result.pixelbank)]
    assert page.locator("#places li").count() == len(best) > 1
    page.hover("#places li >> nth=1")
    mark = page.locator("#plan .found").bounding_box()
    page.mouse.move(mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2)
    read_off = [float(number) for number in re.findall(r"-?[\d.]+", page.inner_text("#plan-point"))]
    assert read_off == pytest.approx([best["x"][1], best["y"][1]], abs=0.2)

    eye = np.array([float(page.get_attribute("#plan .eye", name)) for name in ("cx", "cy")])
    corners = np.array([pair.split(",") for pair in page.get_attribute("#plan .cone", "points").split()], float) - eye
    bearings = np.degrees([np.arctan2(x, -y) for x, y in corners if np.hypot(x, y) > 1])
    assert (bearings.min(), bearings.max()) == pytest.approx((-20, 20), abs=0.1)


def test_users_text_stays_text(page):
    assert page.inner_text("h1") == NAME
    assert NAME in page.inner_text("#notes")
