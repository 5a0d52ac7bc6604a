"""Takes the picture of the web app. `outply serve` must be running on its usual port."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

OPERA = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5"
LINK = "http://127.0.0.1:8642/#analyse?game=chess&ply=12&m=" + "&m=".join(OPERA.split())

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 930, "height": 640})
    page.goto(LINK)
    page.locator("#analyse .plot").wait_for(timeout=120_000)
    page.get_by_text("Searching…").wait_for(state="hidden")
    area = {"x": 0, "y": 0, "width": 930, "height": 540}
    page.screenshot(path=Path(__file__).with_name("app.png"), clip=area)
