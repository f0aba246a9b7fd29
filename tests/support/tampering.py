from contextlib import contextmanager

from django.db import connection

TRIGGERS = {
    "ledger_event": ["append_only"],
    "ledger_payload": ["append_only", "erasure_only"],
    "ledger_chain": ["append_only", "forward_only"],
}


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def triggers_off():
    """What only the database's owner can do."""

    def switch(how):
        for table, names in TRIGGERS.items():
            sql(f"ALTER TABLE {table} " + ", ".join(f"{how} TRIGGER {name}" for name in names))

    switch("DISABLE")
    try:
        yield
    finally:
        switch("ENABLE ALWAYS")
