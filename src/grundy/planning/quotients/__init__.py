"""Misère quotients put to use: which games have codes, and the moves that a quotient gives."""
