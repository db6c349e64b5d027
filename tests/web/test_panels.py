"""The law, the table and the quotient, and the user's own games, in a real browser."""

import re

import pytest

pytestmark = pytest.mark.slow


def test_a_law_with_its_proof_and_its_table(visitor):
    visitor.open("game=kayles&position=5+7")
    visitor("#law").to_contain_text("preperiod 71, period 12")
    visitor("#law li").to_contain_text(["The table up to heap 167"])
    visitor("#table td.losing").to_have_count(1)
    visitor.open("game=king&position=5,5")
    visitor("#law .badge").to_have_text("proved")
    visitor("#law li").to_contain_text(["every move lowers a + b"])


def test_a_double_click_on_set_up_leaves_nothing_of_the_old_game(visitor):
    visitor.open("game=take:1,3,4&position=12")
    visitor("#law").to_contain_text("period 7")
    visitor("#plot").to_contain_text("period 7")
    visitor.withhold("api/law")
    visitor.type("Game", "0.137")
    visitor.page.locator("#setup button").evaluate("set => { set.click(); set.click(); }")
    visitor.sees("0.137 12")
    visitor("#law").to_have_text("Working…")
    visitor("#plot").to_contain_text("period 34")


def test_a_panel_that_fails_can_be_tried_again(visitor):
    visitor.fail("api/law")
    visitor.open("game=nim&position=1")
    visitor("#law").to_contain_text("too hard")
    visitor.release()
    visitor.click("Try again")
    visitor("#law").to_contain_text("Bouton")


@pytest.mark.parametrize("width", [360, 1000])
def test_a_long_period_fits(visitor, width):
    visitor.page.set_viewport_size({"width": width, "height": 700})
    visitor.open("game=dawsons-chess&position=5")
    visitor("#table td.lap").to_have_count(2)
    assert visitor.page.locator("#table").evaluate("t => t.scrollWidth <= t.clientWidth")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_heat_map_has_axes(visitor):
    visitor.open("game=king&position=5,5&size=3,2")
    visitor("#plot .down").to_have_text([*"0123"])
    visitor("#plot .across").to_have_text([*"012"])
    visitor("#plot text").to_contain_text(["b", "a"])


def test_a_draw_is_shown_as_d(visitor):
    visitor.open("game=circle&position=2&size=4")
    visitor("#table tr:last-child td").to_have_text([*"01DDN"])
    visitor("#plot .drawn").to_have_count(2)


def test_a_misere_table_shows_before_it_is_whole(visitor):
    visitor.withhold(r"api/table(?!.*glance)")
    visitor.open("game=ruler&position=3&misere=1")
    visitor("#table").to_contain_text("Working on the rest")
    visitor("#table tr:last-child td").to_have_text(["…"] * 10)


def test_the_misere_quotient(visitor):
    visitor.open("game=0.123&position=5&misere=1")
    visitor("#quotient").to_contain_text("Order 20, with 5 losing classes")
    visitor("#quotient").to_contain_text("from heap 5 the classes repeat every 5")
    visitor("#quotient dd").to_have_text(["1", "a", "1", "b", "b", "a", "d2", "1", "c", "d"])
    visitor("#law").to_contain_text("A finite check")
    visitor.page.get_by_label("Misère").uncheck()
    visitor("#quotient").to_be_hidden()


def test_an_edited_rule_is_used_at_once_and_everywhere(visitor, folder):
    visitor.open("game=edited&position=6")
    visitor("#law").to_contain_text("period 2")
    (folder / "edited.py").write_text("def edited(n):\n    return [n - 2] if n > 1 else []\n")
    visitor.click("move to 5")
    visitor("#notes").to_contain_text("has been edited")
    visitor("#law").to_contain_text("period 4")
    visitor("#plot").to_contain_text("period 4")
    visitor.click("move to 4", "The computer played 4 -> 2")
    (folder / "edited.py").write_text("def edited(n:\n")
    visitor.page.reload()
    visitor("#error").to_contain_text("edited.py, line 1")
    visitor.open("game=nim&position=3")


@pytest.mark.parametrize(
    ("name", "move"),
    [
        ("r.py:nim", "move to 4"),
        ("r.py:twin", "move to 3"),
        ("other.py:twin", "move to 2"),
        ("rows", "move to 3,0"),
        ("graph:my map.csv", "move to Boston"),
    ],
)
def test_each_own_game_can_be_picked_and_played(visitor, name, move):
    visitor.open("game=nim&position=3")
    visitor("button.stone").to_have_count(3)
    visitor.page.get_by_label("Pick").select_option(name)
    visitor.click(move, "You played")
    visitor("#components h3").to_contain_text(name)
    visitor("[aria-busy]").to_have_count(0)
    visitor("#error:visible, .failure, main b, main i").to_have_count(0)


def test_a_long_list_of_vertices_says_that_it_is_cut(visitor):
    visitor.open("game=graph:long.txt&position=v3")
    visitor("#table").to_contain_text("Only the first 2,500 of 2,601 vertices")


def test_a_refusal_advises_no_flag(visitor):
    visitor.open("game=kayles&position=3&size=1e9")
    visitor("#table").to_contain_text("up to 2,500 cells")
    visitor.open("game=cram&position=9x10")
    visitor.click("Show nim-sum and winning moves")
    visitor("#analysis").to_contain_text("There may be others")
    visitor("main").not_to_contain_text(re.compile(r"--[a-z]|Budget|upto"))
