"""What the events of offenders and bookings say that their rows no longer do."""
