"""The named games. A new game is one file in `games` and one line here."""
# ruff: noqa: E501

from importlib import import_module
from typing import Literal, NamedTuple

from grundy.core.game import Game

# What may follow a colon: nothing, a number, a number that must be there, a name, or two games.
Parameter = Literal["", "[:t]", "[:k]", ":k", ":GROUND", ":A,B"]


class Entry(NamedTuple):
    """`source` is `module.Class` within `games`, or a take-and-break code."""

    name: str
    parameter: Parameter
    source: str
    example: str
    rule: str

    def build(self, *arguments: object) -> Game:
        module, _, name = self.source.partition(".")
        game: Game = getattr(import_module(f"grundy.games.{module}"), name)(*arguments)
        return game


CATALOGUE = {entry.name: entry for entry in [
    Entry("nim", "", "nim.Nim", "nim 3 4 5", "Take any amount from one heap."),
    Entry("kayles", "", "0.77", "kayles 12", "Knock down one pin or two adjacent ones (0.77)."),
    Entry("dawsons-kayles", "", "0.07", "dawsons-kayles 12", "Knock down two adjacent pins (0.07)."),
    Entry("dawsons-chess", "", "0.137", "dawsons-chess 12", "Take a pin with its neighbours (0.137)."),
    Entry("officers", "", "0.6", "officers 12", "Take one token, and leave one heap or two (0.6)."),
    Entry("grundys", "", "4!.0", "grundys 12", "Split a heap into two unequal heaps (4!.0)."),
    Entry("laskers", "", "4.[3]", "laskers 12", "Take any amount, or split a heap in two (4.[3])."),
    Entry("treblecross", "", "treblecross.Treblecross", "treblecross 12", "Mark cells of a strip, at least 3 apart."),
    Entry("wythoff", "[:t]", "wythoff.Wythoff", "wythoff 3,5", "Take from one heap, or equally from both (with :t, less than t apart)."),
    Entry("euclid", "", "euclid.Euclid", "euclid 15,24", "Take a multiple of the smaller number from the larger."),
    Entry("ferguson", "", "ferguson.Ferguson", "ferguson 3,4", "Empty one box, and share the other between both."),
    Entry("fibonacci-nim", "[:k]", "fibonacci_nim.FibonacciNim", "fibonacci-nim 13", "Take at most k times the last take; 13,4 allows 4 now."),
    Entry("staircase", "", "staircase.Staircase", "staircase 0,2,1", "Move coins one step down; the floor comes first."),
    Entry("silver-dollar", "", "staircase.SilverDollar", "silver-dollar 1,5,6", "Slide a coin left, neither passing nor sharing."),
    Entry("moore", ":k", "moore.Moore", "moore:2 1,2,3", "Take from 1 to k of the heaps."),
    Entry("turning-turtles", "", "coins.TurningTurtles", "turning-turtles 5", "Turn a head, and at most one coin to its left."),
    Entry("twins", "", "coins.Twins", "twins 5", "Turn a head, and one coin to its left."),
    Entry("mock-turtles", "", "coins.MockTurtles", "mock-turtles 5", "Turn a head, and at most two coins to its left."),
    Entry("ruler", "", "coins.Ruler", "ruler 5", "Turn a run of coins that ends in a head."),
    Entry("turnips", "", "turnips.Turnips", "turnips 7", "Turn three equally spaced coins, the last a head."),
    Entry("grunt", "", "coins.Grunt", "grunt 6", "Turn four symmetric coins, from the first to a head."),
    Entry("tartan", ":A,B", "tartan.Tartan", "tartan:twins,twins 3,4", "The product of two coin-turning games."),
    Entry("hackenbush", ":GROUND", "hackenbush.Hackenbush", "hackenbush:0 tree.txt", "Cut an edge; what loses the ground falls."),
    Entry("hackenbush-tree", ":GROUND", "hackenbush_tree.HackenbushTree", "hackenbush-tree:a graph.txt", "The same, on a directed graph's unfolded tree."),
    Entry("cram", "", "cram.Cram", "cram 3x4", "Place dominoes on a board such as 5x7 or ..#/..."),
    Entry("chomp", "", "chomp.Chomp", "chomp 3x4", "Bite a bar such as 5x7 or 5,5,3; the corner is poison."),
    Entry("node-kayles", "", "graph_kayles.NodeKayles", "node-kayles graph.txt", "Take a vertex with its neighbours."),
    Entry("arc-kayles", "", "graph_kayles.ArcKayles", "arc-kayles graph.txt", "Take an edge with both its ends."),
]}  # fmt: skip

# The forms that are not names: how each is written, an example, and what it means.
FAMILIES = [
    ("CODE", "0.137 12", "Take and break: bit j of digit k lets you take k and leave j heaps."),
    ("take:AMOUNTS", "take:1,3,4 12", "Take a listed amount: 2..5, 1..n//2, squares, primes..."),
    ("allbut:AMOUNTS", "allbut:2,3,7 12", "Take any amount except these."),
    ("graph:FILE", "graph:moves.txt a", "Move a token along an edge of a directed graph."),
    ("FILE.py:NAME", "rules.py:cut 4,2", "Your own rule, as a Python function."),
]
