# Put POSTGRES_PASSWORD and WATCHKEEPER_ORGANISER_TOKEN in a file named .env, then: docker compose up

x-watchkeeper: &watchkeeper
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://watchkeeper@postgres/watchkeeper
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    REDIS_URL: redis://redis:6379/0
    WATCHKEEPER_ORGANISER_TOKEN: ${WATCHKEEPER_ORGANISER_TOKEN:?choose a long random token}
    # These are passed on if .env or the shell sets them.
    FORWARDED_ALLOW_IPS:
    WATCHKEEPER_ALLOWED_HOSTS:
    WATCHKEEPER_CORS_ORIGINS:
    WATCHKEEPER_PUBLIC_URL:
    WATCHKEEPER_SEAT_BURST:
    WATCHKEEPER_SEAT_RATE:
    WATCHKEEPER_SECRET_KEY:
    WATCHKEEPER_THREADS:
  volumes:
    - keys:/data

# A fresh sweep shows that beat, Redis and a worker are all doing their part.
x-ticking: &ticking
  depends_on:
    api:
      condition: service_healthy
  healthcheck:
    test: ["CMD", "watchkeeper", "health", "--ticks", "--url", "http://api:8000"]
    interval: 15s
    timeout: 10s
    start_period: 30s

services:
  api:
    <<: *watchkeeper
    command: ["watchkeeper", "serve", "--no-ticks", "--host", "0.0.0.0", "--port", "8000"]
    ports:
      - "${WATCHKEEPER_BIND:-127.0.0.1:8000}:8000"
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "watchkeeper", "health", "--url", "http://127.0.0.1:8000"]
      interval: 10s
      timeout: 10s
      start_period: 30s

  worker:
    <<: [*watchkeeper, *ticking]
    command: ["celery", "-A", "worker", "worker", "--without-gossip", "--without-mingle"]

  beat:
    <<: [*watchkeeper, *ticking]
    command: ["celery", "-A", "worker", "beat"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: watchkeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "watchkeeper"]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs to outlive it.
    command: ["redis-server", "--save", "", "--appendonly", "no"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  database:
  keys:
