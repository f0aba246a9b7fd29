"""A study, and the folder that holds one. docs/studies.md gives the format."""
