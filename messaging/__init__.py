"""Reaching the workers through the broker."""
