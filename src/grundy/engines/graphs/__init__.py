"""Move graphs: reading their edges, and retrograde analysis."""
