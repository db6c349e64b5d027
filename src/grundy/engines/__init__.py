"""Search, retrograde analysis and tabulation."""
