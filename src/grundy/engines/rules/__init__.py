"""The compiled tables of rules."""
