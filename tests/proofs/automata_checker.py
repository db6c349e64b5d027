"""Repeat a proof by automata from its certificate, using nothing of grundy.

A machine is (names, rows, accepting): `rows[state]` maps a tuple of digits to the next state.
Its verdict matters only where every number is written greedily.
"""

import json
from functools import cache, reduce
from itertools import product


def holds(text):
    """Whether every formula that the certificate calls unsatisfiable is so."""
    proof = json.loads(text)
    a, b, radix = (proof["numeration"][key] for key in ("a", "b", "digits"))

    def build(names, start, step, accepts):
        letters = list(product(range(radix), repeat=len(names)))
        states, seen, rows = [start], {start: 0}, []
        for state in states:
            rows.append({})
            for letter in letters:
                after = step(state, dict(zip(names, letter, strict=True)))
                if after not in seen:
                    seen[after] = len(states)
                    states.append(after)
                rows[-1][letter] = seen[after]
        accepting = [accepts(state) for state in states]
        kinds, count = accepting, 0
        while count < (count := len(set(kinds))):
            signs = [(kinds[i], *(kinds[j] for j in row.values())) for i, row in enumerate(rows)]
            numbers = {sign: i for i, sign in enumerate(dict.fromkeys(signs))}
            kinds = [numbers[sign] for sign in signs]
        kept = [kinds.index(kind) for kind in range(count)]
        rows = [{letter: kinds[j] for letter, j in rows[i].items()} for i in kept]
        return names, rows, [accepting[i] for i in kept]

    def move(machine, state, digits):
        return machine[1][state][tuple(digits[name] for name in machine[0])]

    def join(verdict, *machines):
        return build(
            sorted({name for machine in machines for name in machine[0]}),
            (0,) * len(machines),
            lambda at, digits: tuple(move(m, s, digits) for m, s in zip(machines, at, strict=True)),
            lambda at: verdict(m[2][s] for m, s in zip(machines, at, strict=True)),
        )

    def greedy(name):
        def step(state, digits):
            digit = digits[name]
            if state == "bad" or (state == "full" and (digit if b == 1 else digit == a - 1)):
                return "bad"
            full = digit == radix - 1 or (b == -1 and state == "full" and digit == a - 2)
            return "full" if b and full else "free"

        return build([name], "free", step, lambda s: s == "free" or (s == "full" and b == -1))

    def exists(name, machine):
        machine = join(all, machine, greedy(name))
        names = [other for other in machine[0] if other != name]

        def step(states, digits):
            return frozenset(
                move(machine, s, digits | {name: d}) for s in states for d in range(radix)
            )

        start = frozenset([0])
        for _ in machine[1]:
            start |= step(start, dict.fromkeys(names, 0))
        return build(names, start, step, lambda states: any(machine[2][s] for s in states))

    def linear(names, weights, bound, equal):
        far = abs(bound) + sum(map(abs, weights))

        def step(state, digits):
            high, low = state
            if min(high, high + low) > far or max(high, high + low) < -far:
                return (far + 1 if high > 0 else -far - 1), 0
            worth = sum(w * digits[name] for name, w in zip(names, weights, strict=True))
            return a * high + low + worth, b * high

        found = build(names, (0, 0), step, lambda s: s[0] == bound if equal else s[0] <= bound)
        return join(all, found, *map(greedy, names))

    def rows_of(names, rows):
        places = [0, 1]
        while places[-1] <= max(map(max, rows)):
            places.append(a * places[-1] + b * places[-2])
        words = set()
        for row in rows:
            word = []
            for place in places[:0:-1]:
                letter, row = zip(*(divmod(x, place) for x in row), strict=True)
                word += [letter] if word or any(letter) else []
            words.add(tuple(word))
        starts = {word[:size] for word in words for size in range(len(word) + 1)}

        def step(word, digits):
            letter = tuple(digits[name] for name in names)
            if word is None or not (word or any(letter)):
                return word
            return (*word, letter) if (*word, letter) in starts else None

        return build(sorted(set(names)), (), step, words.__contains__)

    def stored(names, automaton):
        def step(state, digits):
            letter = sum(digits[name] * radix**i for i, name in enumerate(names[::-1]))
            return automaton["next"][state][letter]

        return build(sorted(set(names)), 0, step, automaton["accepts"].__contains__)

    @cache
    def machine_of(place):
        match proof["formulas"][place]:
            case {"weights": weights, "of": names, "equal": bound}:
                return linear(names, weights, bound, True)
            case {"weights": weights, "of": names, "at_most": bound}:
                return linear(names, weights, bound, False)
            case {"rows": rows, "of": names}:
                return rows_of(names, rows)
            case {"automaton": number, "of": names}:
                return stored(names, proof["automata"][number])
            case {"not": body}:
                return join(lambda verdicts: not any(verdicts), machine_of(body))
            case {"exists": name, "in": body}:
                return exists(name, machine_of(body))
            case {"and": parts}:
                return reduce(lambda x, y: join(all, x, y), map(machine_of, parts), join(all))
            case {"or": parts}:
                return join(any, *map(machine_of, parts))

    def solvable(machine):
        return any(join(all, machine, *map(greedy, machine[0]))[2])

    padded = all(automaton["next"][0][0] == 0 for automaton in proof["automata"])
    steps = proof["unsatisfiable"]
    return padded and not any(solvable(machine_of(step["formula"])) for step in steps)
