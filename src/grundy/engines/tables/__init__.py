"""Tables that grow, are saved, and show their periods."""
