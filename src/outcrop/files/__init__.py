"""The working tree as bytes: what is in it, what changed, and what must not be shown."""
