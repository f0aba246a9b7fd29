from staff.admin import accesses, departments, events, features, users

__all__ = ["accesses", "departments", "events", "features", "users"]
