"""Searches that need only a game's options."""
