"""Carrying out orders: sealing, legal holds and expungement."""
