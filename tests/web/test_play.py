"""Playing on the page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_nim_to_the_end(visitor):
    visitor.open("game=nim&position=1+3")
    visitor.click("heap 1, stone 2", "The computer played 1 -> 0")
    visitor.click("Undo", "Undone")
    visitor.click("heap 1, stone 1", "The computer wins")
    visitor.click("Play again", "A new game")
    visitor.sees("nim 1", "nim 3")
    visitor("#undo").to_be_disabled()


@pytest.mark.parametrize(("misere", "stone"), [("", 2), ("1", 1)])
def test_a_win_is_still_a_win_after_a_reload(visitor, misere, stone):
    visitor.open(f"game=nim&position=1+3&misere={misere}")
    visitor.click(f"heap 1, stone {stone}", "The computer played")
    if not misere:
        visitor.page.locator("button.stone").click()
    visitor("#status").to_contain_text("You win!")
    visitor.page.reload()
    visitor("#status").to_contain_text("You win!")
    visitor("#position").to_have_value("1 3")
    visitor.click("Undo", "Undone. Your move")


def test_a_reload_while_the_computer_thinks_keeps_its_turn(visitor):
    visitor.open("game=nim&position=3+4+5")
    visitor.withhold("computer=1")
    visitor.click("heap 0, stone 1", "The computer is thinking")
    visitor.click("heap 1, stone 1")
    visitor.page.reload()
    visitor("#status").to_contain_text("The computer is thinking")
    visitor.release()
    visitor.page.reload()
    visitor("#status").to_contain_text("The computer played 5 -> 4")
    visitor.sees("nim 0", "nim 4", "nim 4")


def test_back_and_forward_go_through_the_play(visitor):
    visitor.open("game=nim&position=3+4+5")
    visitor.click("heap 0, stone 1", "The computer played 5 -> 4")
    visitor.click("heap 1, stone 3", "The computer played 4 -> 2")
    visitor.page.get_by_label("Pick").select_option("kayles")
    visitor.sees("kayles 12")
    for heaps in (0, 2, 2), (0, 4, 4), (3, 4, 5):
        visitor.page.go_back()
        visitor.sees(*(f"nim {heap}" for heap in heaps))
        visitor("#game").to_have_value("nim")
    visitor.page.go_forward()
    visitor("#history li").to_have_count(2)


def test_a_typo_or_a_double_undo_keeps_the_history(visitor):
    visitor.open("game=nim&position=3+4+5")
    visitor.click("heap 0, stone 1", "The computer played")
    played = visitor.page.url
    visitor.type("Game", "<b>kayles</b>")
    visitor.click("Set up")
    visitor("#error").to_contain_text("no game is called '<b>kayles</b>'")
    visitor("#error").to_contain_text("Pick lists them")
    visitor("#error b").to_have_count(0)
    assert visitor.page.url == played
    visitor("#history li").to_have_count(2)
    visitor.page.locator("#undo").evaluate("undo => { undo.click(); undo.click(); }")
    visitor.sees("nim 3", "nim 4", "nim 5")
    visitor("#error").to_be_hidden()
    visitor.page.go_back()
    visitor.sees("nim 0", "nim 4", "nim 4")


def test_when_the_computer_fails_the_sides_and_the_hints_stay_right(visitor):
    visitor.open("game=nim&position=3+4+5")
    visitor.click("Show nim-sum and winning moves")
    visitor("#analysis").to_contain_text("Nim-sum 2")
    visitor.fail("computer=1")
    visitor.click("heap 0, stone 1", "It is still its turn")
    visitor("#error").to_contain_text("too hard")
    visitor("#analysis").to_contain_text("Nim-sum 1")
    visitor.click("heap 2, stone 1", "For the computer, you played 5 -> 0")
    visitor("#status").to_contain_text("Your move")
    visitor.click("heap 1, stone 2", "It is still its turn")
    visitor.release()
    visitor.click("Let the computer try again", "The computer wins")


def test_a_server_that_does_not_answer_loses_no_move(visitor):
    visitor.open("game=nim&position=1+1")
    visitor.page.route("**/api/position*", lambda route: route.abort())
    visitor.click("heap 0, stone 1")
    visitor("#error").to_contain_text("is grundy serve running?")
    visitor.release()
    visitor.click("heap 0, stone 1", "The computer wins")


def test_the_computer_mirrors_on_a_large_cram_board(visitor):
    visitor.open("game=cram&position=8x8")
    visitor.click("Show nim-sum and winning moves")
    visitor.click("row 1, column 1")
    visitor.click("row 1, column 2", "The computer played row 8, columns 7 and 8.")
    visitor.click("row 4, column 3")
    visitor.click("row 5, column 3", "The computer played rows 4 and 5, column 6.")
    visitor("#status").to_contain_text("You played rows 4 and 5, column 3.")
    visitor(".cell.last").to_have_count(2)
    expect(visitor.button("row 5, column 6, gone at the last move")).to_be_visible()
    visitor(".numeral").to_have_text([*"12345678" * 2])
    visitor("#analysis").to_contain_text("The board has value 0")
    visitor("#play").not_to_contain_text("../")


def test_chomp_to_the_end_on_a_phone(visitor):
    visitor.page.set_viewport_size({"width": 360, "height": 700})
    visitor.open("game=chomp&position=3x3", "with all that lie below it")
    visitor.button("row 2, column 2").hover()
    visitor(".doomed").to_have_count(4)
    visitor.click("row 2, column 2", "removes 4 squares (rows 2 and 3, columns 2 and 3)")
    visitor("#status").to_contain_text("The computer played")
    visitor(".cell").to_have_count(9)
    visitor(".cell.last").to_have_count(1)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_game_by_keyboard(visitor):
    visitor.open("game=nim&position=1+3")
    visitor.button("heap 0, stone 1").focus()
    for key in "Tab", "ArrowRight", "Enter":
        visitor.page.keyboard.press(key)
    visitor("#status").to_contain_text("The computer played")
    visitor("button.stone").to_be_focused()
    visitor.page.keyboard.press("Enter")
    visitor("#status").to_contain_text("You win!")
    visitor("#again").to_be_focused()


def test_a_typed_move_at_a_huge_heap(visitor):
    visitor.open("game=kayles&position=1e18")
    visitor("#components").to_contain_text("Only the first 200 moves")
    visitor.type("Or type a move", "take 3")
    visitor.click("Play it")
    visitor("#error").to_contain_text("no legal move")
    visitor.type("Or type a move", "take 1, leave 4e17 and 6e17-1")
    visitor.click("Play it", "The computer played")
    told = visitor.page.locator("#status").text_content()
    assert "400000000000000000 + 599999999999999999" in told
    visitor.page.reload()
    visitor("#status").to_have_text(told)


def test_a_long_list_of_winning_moves_says_that_it_is_cut(visitor):
    visitor.open("game=nim&position=" + "+".join("1" * 13))
    visitor.click("Show nim-sum and winning moves")
    visitor("#analysis").to_contain_text("the first 10 of 13")


def test_addresses_of_the_first_release(visitor):
    visitor.open("game=cram&position=%23%23.%2F%23%23.")
    visitor("button.cell.gone").to_have_count(4)
    visitor.open("game=pile&position=3&steps=0.2")
    visitor.sees("pile frozenset({0, 1})")
    visitor("#undo").to_be_disabled()
    visitor.open("game=nim&position=0+0", "the player to move loses")


def test_a_rule_whose_positions_can_not_be_typed(visitor):
    visitor.open("game=pile&position=3")
    visitor.click("move to frozenset({0, 1})", "The computer wins")
    assert "steps=0.2%2C0.0" in visitor.page.url


def test_a_move_in_every_component(visitor):
    visitor.open("game=nim&position=2+3")
    visitor.page.get_by_label("Compound").select_option("conjunctive")
    visitor("#rule").to_contain_text("play ends when any has ended")
    visitor("#law").to_contain_text("the least remoteness is even")
    visitor("#table").to_contain_text("Remoteness")
    visitor.click("heap 0, stone 1")
    visitor("#components").to_contain_text("Chosen: take 2")
    visitor.click("heap 1, stone 3", "Play has ended. You win!")
    visitor("button.stone:enabled").to_have_count(0)


def test_a_move_in_some_components(visitor):
    visitor.open("game=nim&position=2+3+1&compound=selective")
    visitor("#together").to_be_disabled()
    for name in "heap 0, stone 1", "Cancel", "heap 1, stone 1", "heap 2, stone 1":
        visitor.click(name)
    visitor.click("Play the chosen steps", "The computer wins")
    visitor("#history li").to_have_text([re.compile(r"\[1\], and .*\[2\]$"), re.compile("2 -> 0")])
