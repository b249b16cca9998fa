"""The languages that get structure: definitions, imports, and the calls that scopes and imports settle.

Each is a tree-sitter query, `NAME.scm`, and a module with its quirks and its rules for finding modules.
"""
