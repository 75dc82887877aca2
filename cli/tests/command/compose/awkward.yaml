# A stack with every notation that Compose has for the keys that Tela models, and with many that it does not.
version: "3.8"
name: ${PROJECT:-awkward}

x-defaults: &defaults # shared by the workers
  restart: on-failure:3
  logging: { driver: json-file, options: { max-size: 10m, tag: "${TAG}" } }

services:
  # The front door
  web:
    <<: *defaults
    image: registry.example.org:5000/shop/web:$TAG
    build: ./web
    command: serve "a b" $$HOME $ 5$
    entrypoint:
    privileged: yes
    read_only: ${READ_ONLY:-false}
    env_file: web.env
    environment:
      - PLAIN=1
      - FROM_SHELL # taken from the shell
      - EMPTY=
      - NESTED=${FIRST:-${SECOND:-a{b}c}}
      - REQUIRED=${TOKEN:?set a token}
      - OPTIONAL=${DEBUG:+--verbose}
      - IF_UNSET=${LEVEL-info}
      - OTHER_DEFAULT=${LEVEL:-debug}
      - EQUALS=a=b
      - LITERAL=$${NOT_A_VARIABLE}
    labels: [a=b, "rule=Path(`^/x$`)", "hash=$$2y$$05$$abc"]
    ports: [80, "81:81", "${PORT:-82}:82", "9000-9001:9000-9001/udp", "127.0.0.1::5"]
    expose: [3000, "3001-3002"]
    volumes:
      - ./site:/site:ro,z
      # What must survive
      - db:/data
      - /anonymous
      - cache:/cache:ro,nocopy
      - ${MEDIA}:/media
      - type: volume
        source: db
        target: /again
        volume: { subpath: web }
      - { type: tmpfs, target: /tmp, tmpfs: { size: 1000, mode: 0755 } }
      - cache:/second:rw
    networks: [front, default]
    secrets: [token, { source: token, target: /token, mode: 0440 }]
    configs: [{ source: site }]
    depends_on: [db, worker]
    links: ["db:database", worker]
    healthcheck: { test: curl localhost, interval: 90s, retries: "${RETRIES:-3}", start_interval: 1s }
    x-note: { $schema: none, released: 2024-01-31, size: 1_000 }

  db:
    image: postgres
    user: 1000:1000
    environment:
      PORT: 5432 # a number
      QUOTED: "5432"
      SWITCH: true
      WORD: yes
      RATIO: 1.5
      UNSET:
      $KEY: |
        two
        lines
    labels: { bare: , version: 1.10 }
    ports: [{ target: 5432, published: "15432", host_ip: 127.0.0.1 }, 6432:6432]
    networks:
      front: { aliases: [sql], priority: 2 }
      db: {}
      default:
    healthcheck:
      test: [CMD, pg_isready]
      disable: False
    deploy:
      resources: { limits: { cpus: 0.50, memory: 1G } }

  worker:
    <<: *defaults
    build:
      context: .
      args: [VERSION=1, FROM_SHELL]
      secrets: [token]
      platforms: [linux/amd64]
    command: [work, --queue, "${QUEUE}"]
    environment: [TWICE=1, TWICE=2, "${NAME}=3"]
    network_mode: service:db
    pid: host
    volumes_from: ["container:outside", "db:ro"]
    depends_on:
      db: { condition: service_healthy, restart: true, required: false }
    volumes: []

  "1234":
    extends: worker
    profiles: [extra]

volumes:
  # It has the name of a service.
  db:
  cache: { driver: local, driver_opts: { type: tmpfs, device: tmpfs } }
  unused: { external: true, name: "${OUTSIDE}" }

networks:
  front: {}
  db: { internal: true, ipam: { config: [subnet: 10.9.0.0/24] } }

secrets:
  token: { environment: TOKEN }

configs:
  site:
    content: |
      root ${ROOT:-/srv};
      return 301 $$host;
# The end
