"""Old names, kept until their callers import from `grundy.ir`."""
