"""Numba kernels. Importing one loads Numba, so drivers import them on demand."""
