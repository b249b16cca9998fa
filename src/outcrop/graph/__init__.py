"""The code graph: how facts are linked, stored and walked."""
