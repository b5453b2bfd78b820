# One node of each server, the API and two workers. docs/cluster.md says how to run it.
name: reprice

x-reprice: &reprice
  build: .
  init: true
  environment: &servers
    REPRICE_COUCHBASE_URL: couchbase://couchbase?enable_dns_srv=false
    REPRICE_COUCHBASE_USERNAME: reprice
    REPRICE_COUCHBASE_PASSWORD: &password ${SERVER_PASSWORD:?Set it to a password for Couchbase and Elasticsearch}
    REPRICE_ELASTICSEARCH_URL: http://elasticsearch:9200
    REPRICE_ELASTICSEARCH_USERNAME: elastic
    REPRICE_ELASTICSEARCH_PASSWORD: *password
    REPRICE_KAFKA_BROKERS: kafka:9092

x-daemon: &daemon
  <<: *reprice
  restart: unless-stopped
  # Longer than --drain-seconds.
  stop_grace_period: 30s
  depends_on:
    setup: { condition: service_completed_successfully }

x-patience: &patience
  interval: 10s
  timeout: 20s
  retries: 6
  start_period: 2m

services:
  api:
    <<: *daemon
    command: [api, --host, 0.0.0.0]
    environment:
      <<: *servers
      REPRICE_TOKENS: admin:write:${REPRICE_TOKEN:?Set it to an API token of at least 16 characters}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *patience
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:8080/health').then((reply) => process.exit(reply.ok ? 0 : 1))",
        ]

  worker:
    <<: *daemon
    command: [worker]
    deploy: { replicas: 2 }
    healthcheck:
      <<: *patience
      test: [CMD, reprice, doctor]
      interval: 1m

  setup:
    <<: *reprice
    command: [setup]
    restart: on-failure:5
    depends_on:
      couchbase-init: { condition: service_completed_successfully }
      elasticsearch: { condition: service_healthy }
      kafka: { condition: service_healthy }

  couchbase:
    image: &couchbase-image couchbase:community-7.6.2
    restart: unless-stopped
    ports: ["127.0.0.1:8091:8091"]
    volumes: [couchbase:/opt/couchbase/var]
    healthcheck:
      <<: *patience
      test: [CMD, curl, --fail, --silent, --output, /dev/null, "http://127.0.0.1:8091/ui/index.html"]

  couchbase-init:
    image: *couchbase-image
    restart: on-failure:5
    depends_on:
      couchbase: { condition: service_healthy }
    environment:
      CB_REST_USERNAME: admin
      CB_REST_PASSWORD: *password
    entrypoint:
      - bash
      - -ec
      - |
        couchbase-cli server-list -c couchbase ||
          couchbase-cli cluster-init -c couchbase --services data --cluster-ramsize 2048 \
            --cluster-username admin --cluster-password "$$CB_REST_PASSWORD"
        couchbase-cli bucket-list -c couchbase | grep -x reprice ||
          couchbase-cli bucket-create -c couchbase --bucket reprice --bucket-type couchbase \
            --storage-backend couchstore --bucket-ramsize 2048 --bucket-replica 0 --wait
        couchbase-cli user-manage -c couchbase --set --auth-domain local --roles 'bucket_full_access[reprice]' \
          --rbac-username reprice --rbac-password "$$CB_REST_PASSWORD"

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.4
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: *password
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: [elasticsearch:/usr/share/elasticsearch/data]
    healthcheck:
      <<: *patience
      test:
        - CMD-SHELL
        - curl --fail --silent --user "elastic:$$ELASTIC_PASSWORD" 'http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s'

  # It has no authentication, and so no published port. A producer joins this file's network.
  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # With no replica, a power cut would otherwise lose acknowledged messages and reuse their offsets.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      <<: *patience
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 30s

volumes:
  couchbase:
  elasticsearch:
  kafka:
