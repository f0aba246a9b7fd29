"""The demonstration department and its drawn portraits."""
