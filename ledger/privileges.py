"""What the application's database role may do. Granted after every migration."""

from typing import Any

from django.conf import settings
from django.db import connection


def grant(**_: Any) -> None:
    if not settings.DATABASE_APP_ROLE:
        return
    role = connection.ops.quote_name(settings.DATABASE_APP_ROLE)
    with connection.cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_schema())")
        schema = cursor.fetchone()[0]
        # One request is one transaction: the role never holds the wider grant.
        cursor.execute(
            f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};"
            f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role};"
            f"REVOKE UPDATE, DELETE ON ledger_event FROM {role};"
            f"REVOKE UPDATE ON ledger_payload FROM {role};"
            f"REVOKE DELETE ON ledger_chain FROM {role};"
        )
