"""Running an installation: the `mugbook` command, servers, backups, health and HTTP limits."""
