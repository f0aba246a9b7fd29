"""The queue of photos to code, and how the work stands."""
