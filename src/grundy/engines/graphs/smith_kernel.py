"""The graph routines, compiled."""

from grundy.engines.graphs import smith
from grundy.engines.kernels.jit import lean_kernel

group_edges = lean_kernel(smith.group_edges)
peel = lean_kernel(smith.peel)
label = lean_kernel(smith.label)
