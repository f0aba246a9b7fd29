from accounts.admin import departments, events, users

__all__ = ["departments", "events", "users"]
