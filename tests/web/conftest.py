"""One server and one browser for all the tests of the page. Everything runs on loopback."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

FILES = {
    "r.py": """\
import os, time
def pile(p):
    return [frozenset(range(k)) for k in range(p if type(p) is int else len(p))]
def rows(p):
    "Take from <i>one</i> row."
    return [p[:i] + (k,) + p[i + 1 :] for i, n in enumerate(p) for k in range(n)]
def king(a, b):
    return [(a - x, b - y) for x, y in ((1, 0), (0, 1), (1, 1)) if a >= x and b >= y]
def nim(n):
    return [n - 1] if n else []
def twin(n):
    return [n - 2] if n > 1 else []
def circle(n):
    return [[], [0], [3], [2], [2, 0]][n] if n < 5 else []
def gated(n):
    while n > 5 and not os.path.exists("open"):
        time.sleep(0.01)
    return [0] if n else []
""",
    "other.py": "def twin(n):\n    return [n - 3] if n > 2 else []\n",
    "edited.py": "def edited(n):\n    return [n - 1] if n else []\n",
    "my map.csv": "New York,Boston\nBoston,New York\nBoston,<b>Salem\n<b>Salem,End\n",
    "long.txt": "".join(f"v{n + 1} v{n}\n" for n in range(2600)),
    "g.txt": "a b\n",
}
RULES = [f"r.py:{name}" for name in ("pile", "rows", "king", "nim", "twin", "circle", "gated")]
GAMES = [*RULES, "other.py:twin", "edited.py:edited", "graph:my map.csv", "graph:long.txt"]
# No test waits this long unless it is about to fail, however slow the machine is.
FOR_EVER = 300


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("served")
    for name, text in FILES.items():
        (made / name).write_text(text)
    return made


@pytest.fixture(scope="session")
def serving(folder):
    @contextmanager
    def start(*arguments):
        command = [sys.executable, "-m", "grundy", "serve", "--port", "0", *arguments]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            finally:
                server.send_signal(signal.SIGINT)

    return start


@pytest.fixture(scope="session")
def address(serving):
    with serving(*GAMES, "--time-limit", str(FOR_EVER)) as found:
        yield found


@pytest.fixture(scope="session")
def browser(tool):
    path = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        expect.set_options(timeout=FOR_EVER * 1000)
        yield playwright.chromium.launch(executable_path=path)


class Visitor:
    """Someone at the page. `visitor("#status")` is the expectation of that element."""

    def __init__(self, page, address):
        self.page, self.address, self.held = page, address, []

    def __call__(self, selector):
        return expect(self.page.locator(selector))

    def open(self, query, then="Your move"):
        self.page.goto(f"{self.address}?{query}")
        self("#status").to_contain_text(then)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name, then=None):
        self.button(name).click()
        if then is not None:
            self("#status").to_contain_text(then)

    def sees(self, *components):
        self("#components h3").to_contain_text(components)
        self("#components h3").to_have_count(len(components))

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def withhold(self, pattern):
        """Requests that match get no answer, and `release` drops them."""
        self.page.route(re.compile(pattern), lambda route: self.held.append(route))

    def fail(self, pattern):
        reply = {"error": "that was too hard"}
        self.page.route(re.compile(pattern), lambda route: route.fulfill(status=422, json=reply))

    def release(self):
        while self.held:
            self.held.pop().abort()
        self.page.unroute_all()


@pytest.fixture
def visitor(browser, address):
    page, faults = browser.new_page(), []
    page.set_default_timeout(FOR_EVER * 1000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda asked: asked.url.startswith(address) or faults.append(asked.url))
    yield (visitor := Visitor(page, address))
    visitor.release()
    page.close()
    assert not faults
