from witnesses.admin import cases, sessions, wording

__all__ = ["cases", "sessions", "wording"]
