"""Laws as mathematics, which Matplotlib's renderer accepts."""

import pytest
from ir.test_law_terms import Terms

from grundy.ir import law_terms as t
from grundy.ir import prime_terms
from grundy.ir.latex import to_latex
from grundy.ir.law_terms import K, binary, compare, plus
from grundy.ir.nodes import Unary, Variable

X, Y = Variable("x"), Variable("y")
MACHINE = t.Automaton(2, ((0, 1), (1, 0)), (0, 1), (X,))
SET = [
    (binary(X, "^", Y), r"g(a,\ b) = a \oplus b"),
    (binary(2, "**", plus(X, 10)), r"g(a,\ b) = 2^{a + 10}"),
    (Unary("isqrt", plus(X, Y)), r"g(a,\ b) = \lfloor \sqrt{a + b}\rfloor"),
    (prime_terms.OverPrimes("+", K, X), r"g(a,\ b) = \Omega (a)"),
    (prime_terms.Multiplicity(3, X), r"g(a,\ b) =\text{ the exponent of }3\text{ in }a"),
    (t.losing_if(compare(X, "<=", Y)), r"\mathcal{P} \text{ iff }a \leq b"),
]


def latex(term, names="ab"):
    return to_latex(t.Definition((X, Y), term), isinstance(term, t.Choice), names)


def render(text):
    """Mathtext has no arrays, so each row is set by itself."""
    parser = pytest.importorskip("matplotlib.mathtext").MathTextParser("path")
    rows = text[1:-1].removeprefix(r"\begin{array}{l}").removesuffix(r"\end{array}")
    return [parser.parse(f"${row}$").width for row in rows.split(r" \\ ")]


@pytest.mark.parametrize(("term", "text"), SET)
def test_terms_are_set_as_mathematics(term, text):
    assert " ".join(latex(term).split()) == f"${text}$"
    assert all(render(latex(term)))


def test_each_case_has_a_line():
    assert len(render(latex(t.cases([(compare(X, "<", Y), X)], Y)))) == 2


def test_names_stay_text():
    text = latex(plus(X, Y), ["XOR", "my_$}\\heap"])
    assert r"\text{XOR} + \text{my}\_ \$ \} \backslash \text{heap}" in text
    assert all(render(text))


def test_every_kind_of_node_renders():
    terms = [MACHINE, t.losing_if(t.accepts(MACHINE)), t.losing_if(t.balanced(3, (X, Y)))]
    terms += [
        prime_terms.PrimeIndex(prime_terms.PrimeFactor("least", X)),
        prime_terms.OverPrimes("^", binary(K, "%", 3), X),
    ]
    for seed in range(30):
        maker = Terms(seed)
        terms += [maker.number(1, [X, Y])]
    for term in terms:
        assert all(render(latex(term)))
