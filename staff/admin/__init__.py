from staff.admin import accesses, departments, events, users

__all__ = ["accesses", "departments", "events", "users"]
