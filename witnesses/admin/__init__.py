from witnesses.admin import cases, sessions

__all__ = ["cases", "sessions"]
