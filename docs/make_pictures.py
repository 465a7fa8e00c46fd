"""Draws the README's pictures from the demo town."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import gazecast

PICTURES = Path(__file__).parent / "pictures"

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = gazecast.map_view(gazecast.demo_level(), gazecast.DEMO_VIEW).save(folder)
    pair = np.hstack([gazecast.load_picture(report.with_name(f"{name}.png")) for name in ("scene", "hiding")])
    Image.fromarray(pair).resize((2080, 650), Image.Resampling.LANCZOS).save(PICTURES / "demo.jpg", quality=88)

    movie = Path(folder) / "overlay.gif"
    recording = ["view", "--record", movie, "--size", "560x350", "--seconds", "5", "--fps", "10"]
    subprocess.run([sys.executable, "-m", "gazecast", *recording], check=True)
    shutil.copy(movie, PICTURES)

    posts = [gazecast.Post(eye=gazecast.DEMO_VIEW.eye, bearing=0), (7.8, 41, 15)]
    audit = gazecast.audit(gazecast.demo_level(), posts, starts=[gazecast.DEMO_VIEW.eye])
    audit.save(Path(folder) / "audit", route=[(-20, -30, 0), (1, 45, 0)])
    Image.open(Path(folder) / "audit/exposure-1.png").convert("RGB").quantize(128).save(PICTURES / "audit.png")

    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1500, "height": 1130})
    page.goto(report.as_uri())
    page.wait_for_selector("body[data-layer]")
    scene = page.locator("#stack").bounding_box()
    page.mouse.move(scene["x"] + 0.575 * scene["width"], scene["y"] + 0.675 * scene["height"])
    page.screenshot(path=PICTURES / "report.jpg", quality=85)
