"""Search: words and their postings, vectors, and the one scorer that blends them with the graph and the history."""
