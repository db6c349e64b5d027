"""Library functions for compiled rules, written in the Python that the compiler takes."""


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def gcd(left: int, right: int) -> int:
    while right:
        left, right = right, left % right
    return abs(left)
