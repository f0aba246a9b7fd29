from witnesses.projections import cases, lineups, marks, redactions, sessions, suspects

__all__ = ["cases", "lineups", "marks", "redactions", "sessions", "suspects"]
