from django.db import migrations

# ENABLE ALWAYS keeps the triggers on even under `session_replication_role = replica`.
TRIGGERS = """
CREATE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The ledger is append-only: % on % is refused', TG_OP, TG_TABLE_NAME;
END $$;

CREATE FUNCTION ledger_require_warrant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT event.chain, event.position
        FROM removed JOIN ledger_event event ON event.id = removed.event_id
        EXCEPT
        SELECT warrant.chain, listed::bigint
        FROM ledger_chain head
        JOIN ledger_event warrant ON warrant.chain = head.id AND warrant.position = head.position
        JOIN ledger_payload payload ON payload.event_id = warrant.id,
        json_array_elements_text(payload.text::json -> 'positions') listed
        WHERE warrant.type = 'ledger.payloads_erased'
    ) OR EXISTS (
        SELECT FROM removed JOIN ledger_event event ON event.id = removed.event_id
        WHERE event.type = 'ledger.payloads_erased'
    ) THEN
        RAISE EXCEPTION 'The ledger is append-only: only an erasure may delete a payload';
    END IF;
    RETURN NULL;
END $$;

-- A temporary table must not be able to stand in for a ledger table.
DO $$ BEGIN
    EXECUTE format(
        'ALTER FUNCTION ledger_require_warrant() SET search_path = %I, pg_temp', current_schema()
    );
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_event
    FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON ledger_payload
    FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse();
CREATE TRIGGER erasure_only AFTER DELETE ON ledger_payload REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION ledger_require_warrant();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON ledger_chain
    FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse();
CREATE TRIGGER forward_only BEFORE UPDATE ON ledger_chain
    FOR EACH ROW WHEN (NEW.position <= OLD.position OR NEW.id <> OLD.id)
    EXECUTE FUNCTION ledger_refuse();

ALTER TABLE ledger_event ENABLE ALWAYS TRIGGER append_only;
ALTER TABLE ledger_payload ENABLE ALWAYS TRIGGER append_only, ENABLE ALWAYS TRIGGER erasure_only;
ALTER TABLE ledger_chain ENABLE ALWAYS TRIGGER append_only, ENABLE ALWAYS TRIGGER forward_only;
"""


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]
    operations = [
        migrations.RunSQL([TRIGGERS], "DROP FUNCTION ledger_refuse, ledger_require_warrant CASCADE")
    ]
