"""Make the README's pictures. Needs Chromium on PATH."""

import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import grundy

FOLDER = Path(__file__).resolve().parent.parent / "docs/pictures"


def photograph_page(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 1070})
        expect.set_options(timeout=60_000)
        page.goto(f"{address}?game=kayles&position=3+4+5")
        page.get_by_role("button", name="Show nim-sum").click()
        expect(page.locator("#analysis")).to_contain_text("Nim-sum")
        expect(page.locator("#law")).to_contain_text("proved")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        page.screenshot(path=FOLDER / "page.png")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    grundy.plot(grundy.game("wythoff"), (34, 34)).savefig(FOLDER / "wythoff.png", dpi=60)
    command = [sys.executable, "-m", "grundy", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            photograph_page(re.search(r"http://\S+", server.stdout.readline())[0])
        finally:
            server.send_signal(signal.SIGINT)
