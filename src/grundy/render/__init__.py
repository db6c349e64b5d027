"""Answers as words, files and pictures."""
