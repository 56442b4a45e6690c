# The chat, and with `--profile gateway` the gateway too. docs/deployment.md has the steps.
name: gatehouse

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Longer than DRAIN_SECONDS and the wait for the last logs and traces.
  stop_grace_period: 30s

services:
  chat:
    <<: *confined
    build: { context: .., dockerfile: deploy/Containerfile, target: chat }
    # For a TLS proxy on this machine.
    ports: ["127.0.0.1:8000:8000"]
    environment:
      BASE_URL: ${BASE_URL:-http://127.0.0.1:8000}
      INFERENCE_BASE_URL: ${INFERENCE_BASE_URL:?the address of your model provider}
      INFERENCE_API_KEY_FILE: /run/secrets/inference_api_key
    secrets: [inference_api_key]
    volumes: ["data:/app/data"]
    # The database engine is unpacked here and loaded, which the default of noexec would forbid.
    tmpfs: ["/tmp:exec,nosuid,nodev,mode=1777"]

  gateway:
    <<: *confined
    profiles: [gateway]
    build: { context: .., dockerfile: deploy/Containerfile, target: gateway }
    ports: ["127.0.0.1:8001:8001"]
    environment:
      GATEWAY_SESSION_SECRET_FILE: /run/secrets/gateway_session_secret
    secrets: [gateway_session_secret]
    # The folder of gateway.json. With the file mounted alone, a reload would not see a new one.
    volumes: ["./gateway:/app:ro"]

secrets:
  inference_api_key: { file: ./secrets/inference_api_key }
  gateway_session_secret: { file: ./secrets/gateway_session_secret }

volumes:
  data: {}
