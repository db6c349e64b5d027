"""Boards and graphs that fall into pieces."""
