"""Keeping the index equal to the working tree."""
