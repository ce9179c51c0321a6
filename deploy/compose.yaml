# The whole site on one host. docs/operations.md says how to make the .env file that it needs.

x-judge: &judge
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      BASE: ${BASE_IMAGE:-python:3.12-slim}
      PACKAGES: ${PACKAGES:-}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # Docker from snap cannot start a container with this option: set the variable to false there.
  security_opt: ["no-new-privileges:${NO_NEW_PRIVILEGES:-true}"]
  # Longer than the judge takes to finish or hand back its jobs.
  stop_grace_period: 45s
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

x-services: &services
  JUDGE_DATABASE_URL: postgres://judge:${POSTGRES_PASSWORD:?set it in .env}@postgres/judge
  JUDGE_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  JUDGE_EMAIL_URL: ${JUDGE_EMAIL_URL:-}
  JUDGE_EMAIL_FROM: ${JUDGE_EMAIL_FROM:-}
  JUDGE_PASSWORDS: ${JUDGE_PASSWORDS:-}

services:
  site:
    <<: *judge
    environment:
      <<: *services
      JUDGE_SECRET_KEY: ${JUDGE_SECRET_KEY:?set it in .env}
      JUDGE_PUBLIC_URL: ${JUDGE_PUBLIC_URL:-}
      JUDGE_OIDC_ISSUER: ${JUDGE_OIDC_ISSUER:-}
      JUDGE_OIDC_CLIENT_ID: ${JUDGE_OIDC_CLIENT_ID:-}
      JUDGE_OIDC_CLIENT_SECRET: ${JUDGE_OIDC_CLIENT_SECRET:-}
      JUDGE_OIDC_USERNAME_CLAIM: ${JUDGE_OIDC_USERNAME_CLAIM:-}
      JUDGE_OIDC_SCOPES: ${JUDGE_OIDC_SCOPES:-}
    command: [judge, serve, --host, 0.0.0.0, --port, "${PORT:-8000}"]
    ports: ["127.0.0.1:${PORT:-8000}:${PORT:-8000}"]
    networks: [front, back]
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:${PORT:-8000}/health")
      interval: 30s
      timeout: 10s

  worker:
    <<: *judge
    command: [judge, worker, --sandbox, docker, --jobs, "${WORKERS:-2}"]
    environment:
      <<: *services
      JUDGE_DATA: /tmp/judge
    # Whoever holds this socket is root on the engine's host, whatever their user is here.
    user: "0:0"
    volumes: ["${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock"]
    # It needs a way out for mail, a course system and packages. Solvers get no network.
    networks: [front, back]

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17}
    restart: unless-stopped
    environment:
      POSTGRES_USER: judge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [back]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, judge]
      interval: 5s
      retries: 24

  redis:
    image: ${REDIS_IMAGE:-redis:7}
    restart: unless-stopped
    # It holds nothing that the database cannot give again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    networks: [back]

networks:
  front:
  back: {internal: true}

volumes:
  database:
