"""The review of a change: what a reviewer wants to know of it beyond its diff. `impact` gives it."""
