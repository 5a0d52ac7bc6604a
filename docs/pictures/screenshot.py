"""Takes the picture of the web app. `outply serve` must be running on its usual port."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

OPERA = b"""[White "Morphy"] [Black "Brunswick and Isouard"] [Result "1-0"]

1. e4 e5 2. Nf3 d6 3. d4 Bg4 {This gives up the bishop.} (3... exd4 4. Nxd4 Nf6) 4. dxe5 Bxf3
5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3! Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5! cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8
13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"""

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1100, "height": 790})
    page.goto("http://127.0.0.1:8642/#analyse?game=chess")
    page.get_by_text("White to move.").wait_for()
    file = {"name": "opera.pgn", "mimeType": "text/plain", "buffer": OPERA}
    page.get_by_label("Choose a file").set_input_files(file)
    page.locator("#analyse .plot").wait_for(timeout=120_000)
    page.locator(".tree button", has_text="Nf6").last.click()
    page.locator(".lines li", has_text="Qb3").first.wait_for()
    page.get_by_text("Searching…").first.wait_for(state="hidden")
    page.mouse.move(0, 0)
    page.screenshot(path=Path(__file__).with_name("app.png"))
