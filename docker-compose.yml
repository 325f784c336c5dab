# A laboratory on one machine. See docs/running-a-laboratory.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --detach --scale worker=2
#   docker compose logs web        # shows the link that creates the first admin

x-voicecase: &voicecase
  image: voicecase:local
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment:
    VOICECASE_DATABASE_URL: postgresql://voicecase@postgres/voicecase
    VOICECASE_BROKER_URL: redis://redis/0
    VOICECASE_PUBLIC_URL: ${VOICECASE_PUBLIC_URL:-http://localhost:8000}
    VOICECASE_WORKER_THREADS: ${VOICECASE_WORKER_THREADS:-}
    VOICECASE_CACHE_LIMIT_MB: ${VOICECASE_CACHE_LIMIT_MB:-}
    VOICECASE_MAX_UPLOAD_MB: ${VOICECASE_MAX_UPLOAD_MB:-}
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    # Whose word on a client's address to take. A proxy on this machine arrives through Docker's bridge.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12}

x-after-migration: &after-migration
  migrate: { condition: service_completed_successfully }
  redis: { condition: service_healthy }

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: voicecase
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, voicecase]
      interval: 5s
      retries: 20

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    command: [redis-server, --save, ""] # it only wakes workers, so it need keep nothing
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 20

  migrate:
    <<: *voicecase
    build: .
    command: [voicecase, migrate]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *voicecase
    restart: unless-stopped
    command: [voicecase, serve, --host, 0.0.0.0, --no-workers]
    depends_on: *after-migration
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/api/ready")
      interval: 15s
      start_period: 30s

  worker:
    <<: *voicecase
    restart: unless-stopped
    command: [voicecase, worker, --alive-file, /tmp/alive]
    depends_on: *after-migration
    healthcheck:
      test: [CMD-SHELL, find /tmp/alive -mmin -2 | grep -q .]
      interval: 15s
      start_period: 30s

volumes:
  data:
  database:
