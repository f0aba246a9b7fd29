"""Finding people by whatever is recorded of them. docs/search.md gives the method."""
