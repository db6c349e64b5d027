"""Misère quotients, after Plambeck and Siegel. docs/misere.md states what is checked."""
