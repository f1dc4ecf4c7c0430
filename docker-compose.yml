services:
  colicast:
    build: .
    image: colicast
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      COLICAST_TOKEN: ${COLICAST_TOKEN:-}
      # The container listens on every address, so the check of Host has to be asked for.
      COLICAST_ALLOWED_HOSTS: ${COLICAST_ALLOWED_HOSTS:-colicast}
      COLICAST_ALLOWED_ORIGINS: ${COLICAST_ALLOWED_ORIGINS:-}
      COLICAST_ROOT_PATH: ${COLICAST_ROOT_PATH:-}
    volumes:
      - store:/store
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  store:
