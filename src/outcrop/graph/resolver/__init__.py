"""The one resolver, shared by all languages: it turns the sites of a file into edges."""
