name: mugbook

x-environment: &environment
  MUGBOOK_HOSTS: ${MUGBOOK_HOST:?set it in docker/.env}
  MUGBOOK_SECRET_KEY: ${MUGBOOK_SECRET_KEY:?run docker/new-env}
  MUGBOOK_SIGNING_KEY: ${MUGBOOK_SIGNING_KEY:?run docker/new-env}
  MUGBOOK_METRICS_TOKEN: ${MUGBOOK_METRICS_TOKEN:-}
  DATABASE_URL: postgresql://mugbook_app:${APP_PASSWORD:?run docker/new-env}@postgres/mugbook
  DATABASE_APP_ROLE: mugbook_app
  REDIS_URL: redis://:${BROKER_PASSWORD:?run docker/new-env}@broker
  MUGBOOK_HEARTBEAT_FILE: /tmp/alive
  MUGBOOK_FEED_ROOT: /feed

x-mugbook: &mugbook
  image: mugbook
  # `migrate` builds it. An image of that name in a registry would be a stranger's.
  pull_policy: never
  environment: *environment
  env_file:
    - path: optional.env
      required: false
  volumes: [data:/data]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped
  depends_on:
    migrate: {condition: service_completed_successfully}
    broker: {condition: service_healthy}
  healthcheck:
    test: [CMD-SHELL, find /tmp/alive -mmin -1 | grep -q .]
    start_period: 60s

x-owner: &owner
  <<: *environment
  DATABASE_OWNER_URL: postgresql://mugbook_owner:${OWNER_PASSWORD:?run docker/new-env}@postgres/mugbook

# Started only by `docker compose run`.
x-recovery: &recovery
  <<: *mugbook
  profiles: [recovery]
  working_dir: /backups
  volumes:
    - data:/data
    - type: bind
      source: ${MUGBOOK_BACKUPS:-./backups}
      target: /backups
      # Docker would make it for root, and Mugbook could not write there.
      bind: {create_host_path: false}
  restart: "no"
  depends_on:
    postgres: {condition: service_healthy}
    broker: {condition: service_healthy}
  healthcheck: {disable: true}

services:
  proxy:
    image: caddy:2
    ports: ["80:80", "443:443"]
    environment:
      MUGBOOK_HOST: ${MUGBOOK_HOST}
      MUGBOOK_TLS: ${MUGBOOK_TLS:-internal}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/certificates:ro
      - proxy:/data
    restart: unless-stopped
    depends_on: [web]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]

  web:
    <<: *mugbook
    command: [serve, web, --bind, "0.0.0.0:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  ranking:
    <<: *mugbook
    command: [serve, ranking]
    deploy: {replicas: 2}

  jobs:
    <<: *mugbook
    command: [serve, jobs]
    volumes: [data:/data, "${MUGBOOK_FEED:-feed}:/feed"]

  photos:
    <<: *mugbook
    command: [serve, photos]

  beat:
    <<: *mugbook
    command: [serve, beat]

  migrate:
    <<: *mugbook
    # Here alone: two builds of one name collide.
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        EXTRAS: ${EXTRAS:-s3}
    command: [migrate]
    environment: *owner
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  backup:
    <<: *recovery
    entrypoint: [mugbook, backup]

  restore:
    <<: *recovery
    entrypoint: [mugbook, restore]
    environment: *owner

  postgres:
    image: postgres:17
    # A failed statement's text and detail would put personal data in the log.
    command:
      - postgres
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
      - --shared_buffers=1GB
      - --work_mem=32MB
      - --max_wal_size=2GB
      - --random_page_cost=1.1
      - --jit=off
    shm_size: 1gb
    environment:
      POSTGRES_USER: mugbook_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD}
      POSTGRES_DB: mugbook
      POSTGRES_INITDB_ARGS: --data-checksums --locale=C --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8
      APP_PASSWORD: ${APP_PASSWORD}
    volumes:
      - ./create-role.sh:/docker-entrypoint-initdb.d/create-role.sh:ro
      - database:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mugbook_owner]
      interval: 5s

  broker:
    image: valkey/valkey:8
    command: [valkey-server, --save, "", --requirepass, "${BROKER_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${BROKER_PASSWORD}
    restart: unless-stopped
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  database:
  feed:
  proxy:
