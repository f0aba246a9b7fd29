"""How well lineups tell the guilty from the innocent."""
