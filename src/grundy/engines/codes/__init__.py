"""Take-and-break codes: their tables, proofs and splits."""
