"""Bookings that arrive by themselves, through a watched folder for each department."""
