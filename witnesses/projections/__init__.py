from witnesses.projections import cases, lineups, sessions

__all__ = ["cases", "lineups", "sessions"]
