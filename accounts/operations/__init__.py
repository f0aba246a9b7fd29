from accounts.operations.users import (
    add_user,
    change_policy,
    change_user,
    found_department,
    log_access,
    set_password,
)

__all__ = [
    "add_user",
    "change_policy",
    "change_user",
    "found_department",
    "log_access",
    "set_password",
]
