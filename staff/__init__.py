"""Sign-in, and the pages and API for accounts, settings and the audit log."""
