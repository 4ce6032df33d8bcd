# Set POSTGRES_PASSWORD in a .env file beside this one; docs/servers.md has the steps.
name: quoth

x-quoth: &quoth
  build: .
  init: true
  restart: unless-stopped
  environment:
    QUOTH_DATABASE_URL: postgresql://quoth@postgres/quoth
    QUOTH_BROKER_URL: redis://redis
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD of your choosing in .env}
  volumes:
    - models:/models
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *quoth
    command: [quoth, serve, --host, 0.0.0.0, --port, "7860"]
    ports:
      - 127.0.0.1:7860:7860
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:7860/healthz')"]
      start_period: 20m # the first start downloads and converts the models

  question-worker:
    <<: *quoth
    command: [quoth, worker, --queue, questions]

  indexing-worker:
    <<: *quoth
    command: [quoth, worker, --queue, indexing]

  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""] # jobs are rows in PostgreSQL, so nothing here needs keeping
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: quoth
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, quoth]
      interval: 5s

volumes:
  database:
  models:
