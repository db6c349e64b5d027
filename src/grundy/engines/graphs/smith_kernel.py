"""The graph routines, compiled."""

from grundy.engines.graphs import smith
from grundy.engines.kernels.jit import kernel

group_edges = kernel(smith.group_edges)
peel = kernel(smith.peel)
label = kernel(smith.label)
