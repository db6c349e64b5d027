"""One reader for each kind of graph file."""
