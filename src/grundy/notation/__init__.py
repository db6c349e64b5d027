"""From strings and files to games and positions."""
