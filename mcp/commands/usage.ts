/** What `--help` prints. */
export const USAGE = `Usage: gatehouse-gateway [init | key | check | health] [FILE] [options]

FILE is the configuration, gateway.json by default. A secret is never an argument: each
option below that reads one takes a file, or - for standard input.

gatehouse-gateway [FILE]
  Serves FILE's routes. SIGHUP reloads FILE; SIGTERM drains and stops.
  Settings: HOST, PORT (8001), METRICS_PORT, DRAIN_SECONDS, GATEWAY_SESSION_SECRET[_FILE],
  ALLOW_INSECURE_HTTP, and OTEL_* for traces.

gatehouse-gateway init [FILE] --issuer URL --workspace ID --upstream URL
  Adds a route to FILE, creating it if need be, and makes the route's first key.
  --people                   a route at which people sign in, which has no key
  --groups GROUP,...         with --people, who may call; default: everyone
  --jwks-uri URL             the signing keys; default: found by discovery
  --stack NAME               default: chat
  --audience NAME            default: <stack>-mcp
  --client-id ID             default: <stack>-client; with --people, any
  --allow TOOL,...           the only tools to offer; default: all
  --key-file PATH            where the key goes; default: <workspace>-<stack>.key beside FILE

gatehouse-gateway key
  Makes a gateway key. Prints it, and on standard error its entry for api_keys.
  --name NAME                what the log calls it; default: key-<date>
  --out PATH                 saves the key there, and prints only the entry
  --in PATH                  prints the entry for a key that you have

gatehouse-gateway check [FILE] --key-file PATH --client-secret-file PATH --tool NAME
gatehouse-gateway check [FILE] --token-file PATH --tool NAME
  Proves that a running route admits its caller and nobody else. Prints evidence as JSON,
  and exits with 1 if anything failed. NAME is a tool that is safe to call. A route for
  people takes a person's token, or else a service account's client:
  --client-id ID, --client-secret-file PATH
  --outsider-token-file PATH a token that must be refused for its groups
  --arguments JSON           the tool's arguments; default: {}
  --route WORKSPACE/STACK    needed when FILE has several
  --url URL                  the gateway; default: public_url, or http://127.0.0.1:8001
  --token-url URL            the token endpoint of the route's issuer; default: found by discovery
  --expect-tools TOOL,...    fails unless exactly these are listed
  --baseline PATH            fails unless the tools are those in this earlier evidence
  --other-route WORKSPACE/STACK, --other-key-file PATH, --other-client-secret-file PATH
                             tries each stack's key and token at the other's route;
                             for people, give --other-token-file or --other-client-id
  --retired-key-file PATH    a gateway key that must be refused
  --retired-token-file PATH  a token that must be refused
  --skip-direct              for when the tool server cannot be reached from here
  --stateless                speaks MCP 2026-07-28, which has no initialize

gatehouse-gateway health
  Exits with 1 unless the gateway at HOST and PORT answers /healthz.

gatehouse-gateway --help | --version
`;
