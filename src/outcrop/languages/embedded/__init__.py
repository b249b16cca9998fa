"""Code inside files of another kind. Each is read by its own language's extractor, and keeps the file's positions."""
