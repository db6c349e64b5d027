"""What the first release stored. Every later one must open it."""

from pathlib import Path

STORED = Path(__file__).parent
