"""The planner, its strategies, and every estimate of cost."""
