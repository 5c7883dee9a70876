# A team's stack, described in docs/stack.md. Needs Compose 2.23.1 or later.
#   docker compose -f docker-compose.temporal.yml up --build --detach --scale worker=2
name: cotton

x-cotton: &cotton
  build: .
  restart: unless-stopped
  init: true
  # Time for the model calls in flight to finish after SIGTERM.
  stop_grace_period: 5m
  depends_on:
    postgres: {condition: service_healthy}
    temporal-namespace: {condition: service_completed_successfully}
  environment:
    COTTON_DATABASE_URL: postgresql://cotton:${POSTGRES_PASSWORD:-cotton}@postgres:5432/cotton
    COTTON_METRICS_ADDRESS: 0.0.0.0:9464
    TEMPORAL_ADDRESS: temporal:7233
    ANTHROPIC_API_KEY:
    ANTHROPIC_BASE_URL:
    ANTHROPIC_WORKSPACE_ID:

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    command:
      - postgres
      - --max_connections=300
      - --shared_buffers=512MB
      - --work_mem=32MB
      - --maintenance_work_mem=256MB
      - --max_wal_size=2GB
      - --random_page_cost=1.1
      - --jit=off
      # A failed statement and its row hold script text, which stays out of logs.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    shm_size: 512mb
    environment:
      POSTGRES_USER: cotton
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-cotton}
      POSTGRES_DB: cotton
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, because the image's first, temporary server listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cotton]
      interval: 2s
      retries: 60

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:-cotton}
    entrypoint: [sh, -euc]
    command:
      - |
        prepare() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u cotton --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        prepare temporal temporal
        prepare temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: cotton
      POSTGRES_PWD: ${POSTGRES_PASSWORD:-cotton}
      BIND_ON_IP: 0.0.0.0
      # Fixed for the life of the database.
      NUM_HISTORY_SHARDS: "32"
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
    configs:
      - {source: temporal-dynamic, target: /etc/temporal/dynamic.yaml}
    ports: ["127.0.0.1:7233:7233"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 2s
      retries: 60

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: default
    entrypoint: [sh, -euc]
    command:
      - |
        prepare() {
          temporal operator namespace describe --namespace "$$TEMPORAL_NAMESPACE" ||
            temporal operator namespace create --namespace "$$TEMPORAL_NAMESPACE" --retention 24h || return
          temporal operator search-attribute create \
            --name CottonProject --type Keyword --name CottonLocale --type Keyword \
            --name CottonState --type Keyword --name CottonReason --type Keyword
        }
        # The port opens before the server answers, and a new namespace takes seconds to be known.
        for attempt in $$(seq 120); do
          prepare && exit
          sleep 1
        done
        exit 1

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]

  # Publishes no port, so that it can be scaled.
  worker:
    <<: *cotton
    command: [cotton, worker]
    expose: ["9464"]

  review:
    <<: *cotton
    command: [cotton, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]

configs:
  temporal-dynamic:
    content: |
      system.enableEagerWorkflowStart: [{value: true}]
      system.enableActivityEagerExecution: [{value: true}]
      frontend.enableServerVersionCheck: [{value: false}]

volumes:
  postgres:
