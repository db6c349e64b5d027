"""The ways in which `count` answers: from a table, a law, or the form of a rule."""
