"""What every Numba kernel shares. Importing it loads Numba, so drivers do that on demand."""
