"""One kind of law a file: fit it, evaluate it, say it, emit it."""
