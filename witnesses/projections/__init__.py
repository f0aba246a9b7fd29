from witnesses.projections import cases, lineups, redactions, sessions, suspects

__all__ = ["cases", "lineups", "redactions", "sessions", "suspects"]
