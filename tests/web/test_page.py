"""The page in a real browser, and the server's guards. Everything runs on loopback."""

import json
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

RULES = """\
def pile(p):
    return [frozenset(range(k)) for k in range(p if type(p) is int else len(p))]
def stuck(n):
    while n:
        pass
    return []
"""
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "r.py").write_text(RULES)
    (folder / "g.txt").write_text("a b\n")
    command = [sys.executable, "-m", "grundy", "serve", "r.py:pile", "r.py:stuck", "--port", "0"]
    with subprocess.Popen(
        [*command, "--time-limit", "6"], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture(scope="module")
def browser(tool):
    path = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith(address) or faults.append(request.url)
    )
    yield page
    page.close()
    assert not faults


def click(page, name, then):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#status")).to_contain_text(then)


def test_nim_to_the_end(page, address):
    page.goto(address + "?game=nim&position=1+3")
    click(page, "heap 1, stone 2", "The computer played 1 -> 0")
    click(page, "Undo", "Undone")
    click(page, "heap 1, stone 1", "The computer wins")
    click(page, "Undo", "Undone")
    click(page, "heap 1, stone 2", "The computer played")
    page.locator("button.stone").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("You win!")


def test_chomp_to_the_end_on_a_phone(page, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(address + "?game=chomp&position=2x2")
    click(page, "row 2, column 2", "The computer played")
    page.locator("button.cell:enabled").click()
    expect(page.locator("#status")).to_contain_text("You win!")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_shared_address(page, address):
    page.goto(address + "?game=cram&position=2x3")
    page.get_by_role("button", name="row 1, column 1").click()
    click(page, "row 2, column 1", "The computer played")
    shared = page.url
    page.goto(address + "?game=kayles&position=5+7")
    page.get_by_role("button", name="Show nim-sum").click()
    expect(page.locator("#analysis")).to_contain_text("Nim-sum 6")
    expect(page.locator("#law")).to_contain_text("preperiod 71, period 12")
    expect(page.locator("#table td.losing")).to_have_count(1)
    page.goto(shared)
    expect(page.locator("button.cell.gone")).to_have_count(4)


def test_misere_tables_go_as_far_as_they_can(page, address):
    page.goto(address + "?game=kayles&position=1e18+25+17&misere=1")
    expect(page.locator("#law")).to_contain_text("P iff n is one of 1, 4, 9, 12, 20")
    expect(page.locator("#table td.losing")).to_have_count(5)


def test_a_users_rule_whose_positions_can_not_be_typed(page, address):
    page.goto(address + "?game=pile&position=3")
    click(page, "move to frozenset({0, 1})", "The computer wins")
    assert "steps=0.2%2C0.0" in page.url


def test_a_bad_game_is_shown_as_text(page, address):
    page.goto(address + "?game=nim&position=3")
    expect(page.locator("#status")).to_contain_text("Your move")
    page.get_by_label("Game", exact=True).fill("<b>kayles</b>")
    page.get_by_role("button", name="Set up").click()
    expect(page.get_by_role("alert")).to_contain_text("no game is called '<b>kayles</b>'")
    assert page.locator("#error b").count() == 0


def ask(address, route, headers=None, **query):
    request = urllib.request.Request(
        f"{address}api/{route}?{urlencode(query)}", headers=headers or {}
    )
    try:
        with OPENER.open(request) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as error:
        with error:
            return error.code, json.load(error)


@pytest.mark.parametrize(
    ("game", "position"),
    [
        ("r.py:pile", "3"),
        ("graph:g.txt", "a"),
        ("node-kayles", "g.txt"),
        ("nim", "1 + hackenbush:a g.txt"),
        ("nim", "1 + r.py:pile 3"),
    ],
)
def test_a_request_can_name_no_file(address, game, position):
    status, reply = ask(address, "position", game=game, position=position)
    assert status == 400 and "command line" in reply["error"]


def test_the_host_header_is_checked(address):
    assert ask(address, "games", {"Host": "localhost:1"})[0] == 200
    assert ask(address, "games", {"Host": "elsewhere.invalid"})[0] == 400


def test_a_hopeless_request_ends_and_blocks_no_other(address):
    with ThreadPoolExecutor() as pool:
        hopeless = pool.submit(ask, address, "analysis", game="stuck", position="1")
        assert ask(address, "analysis", game="nim", position="1 2")[1]["value"] == "3"
        assert not hopeless.done()
        assert "more than 6 s" in hopeless.result()[1]["error"]
