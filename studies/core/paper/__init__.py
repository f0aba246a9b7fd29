"""Lee & Whalen's results, and simulated ones to set beside them."""
