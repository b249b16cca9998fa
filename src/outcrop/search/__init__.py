"""Lexical search: words, their postings, and the ranking."""
