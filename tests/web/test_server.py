"""The server's guards and its queues."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

pytestmark = pytest.mark.slow


def send(address, route, headers=None, **query):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", f"/api/{route}?{urlencode(query)}", headers=headers or {})
    return connection


def answer(connection):
    with closing(connection), connection.getresponse() as response:
        return response.status, json.load(response)


def ask(*question, **query):
    return answer(send(*question, **query))


def test_the_host_header_is_checked(address):
    assert ask(address, "games", {"Host": "localhost:1"})[0] == 200
    assert ask(address, "games", {"Host": "elsewhere.invalid"})[0] == 400


def test_a_class_is_queued_and_holds_up_no_move(address, folder):
    """The rule waits for a file, so all thirty questions are open at once."""
    waiting = [send(address, "analysis", game="gated", position=6 + n % 20) for n in range(30)]
    try:
        assert ask(address, "position", game="nim", position="2", move="0.0")[0] == 200
    finally:
        (folder / "open").touch()
    assert [answer(each)[1].get("value") for each in waiting] == ["1"] * 30
    (folder / "open").unlink()


def test_a_hopeless_question_ends(serving):
    with serving("r.py:gated", "--time-limit", "0.2") as address:
        status, reply = ask(address, "analysis", game="gated", position="9")
    assert status == 422 and "more than 0.2 s" in reply["error"]
