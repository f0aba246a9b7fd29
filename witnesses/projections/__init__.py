from witnesses.projections import cases, lineups, redactions, sessions

__all__ = ["cases", "lineups", "redactions", "sessions"]
