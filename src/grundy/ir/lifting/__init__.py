"""The steps from a Python function to a program. `grundy.ir.lift` is the way in."""
