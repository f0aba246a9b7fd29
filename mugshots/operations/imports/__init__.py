"""Bringing files in. Every step can be repeated, so an interrupted import is simply run again."""
