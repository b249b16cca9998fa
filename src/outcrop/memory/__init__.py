"""Memories: claims that agents leave, tied to the code that proves them and checked at every recall."""
