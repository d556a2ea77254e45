# Planlab, PostgreSQL and a TLS proxy. See docs/deployment.md.
services:
  planlab:
    build: .
    restart: unless-stopped
    # A stop waits for the model calls under way, and a study can give one ten minutes.
    stop_grace_period: 11m
    env_file: .env
    environment:
      DATABASE_URL: postgresql://planlab@database/planlab
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      PLANLAB_PUBLIC_URL: ${PLANLAB_PUBLIC_URL:?Set it in .env}
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: planlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, planlab]
      interval: 2s
      retries: 30

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./docs/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./tls:/etc/nginx/tls:ro
    depends_on:
      planlab:
        condition: service_started
        restart: true

volumes:
  data:
  database:
