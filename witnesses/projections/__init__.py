from witnesses.projections import cases, lineups, marks, sessions, suspects

__all__ = ["cases", "lineups", "marks", "sessions", "suspects"]
