"""Measuring the rankers on study folders, and running studies through a department."""
