services:
  glitnir:
    build: .
    environment:
      DATABASE_URL: postgres://glitnir@%2Fvar%2Frun%2Fpostgresql/glitnir
      REDIS_URL: redis://redis:6379/0
      GLITNIR_PUBLIC_URL: ${GLITNIR_PUBLIC_URL:-}
    ports: ["127.0.0.1:8000:8000"]
    networks: [default, queue]
    volumes:
      - home:/var/lib/glitnir
      - socket:/var/run/postgresql
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    stop_grace_period: 15s
    restart: unless-stopped

  # On no network: only a container that mounts its socket can reach it, so it has no password.
  postgres:
    image: postgres:17
    network_mode: none
    environment:
      POSTGRES_USER: glitnir
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, because the server that sets the database up listens on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, glitnir]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Needs no volume: every job is also a row in the database.
  redis:
    image: redis:7
    networks: [queue]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  queue: {internal: true}

volumes:
  home:
  database:
  socket:
