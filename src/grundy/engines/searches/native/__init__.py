"""The search of a rule's options as native code, which hands back whatever it can't do exactly."""
