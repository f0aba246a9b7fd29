from staff.admin import accesses, departments, events, features, sign_on, users

__all__ = ["accesses", "departments", "events", "features", "sign_on", "users"]
