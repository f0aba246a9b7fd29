#!/bin/sh
# The role that Mugbook runs as. `mugbook migrate` grants it what it needs and no more.
set -eu
psql --username "$POSTGRES_USER" --dbname "$POSTGRES_DB" --set ON_ERROR_STOP=1 \
    --set password="$APP_PASSWORD" <<'SQL'
CREATE ROLE mugbook_app LOGIN PASSWORD :'password';
SQL
