"""Work that spans processes: surveys and their workers."""
