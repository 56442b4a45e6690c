import type { Environment } from "./environment.ts";
import { createFetch } from "./outgoing/connections.ts";
import { type Program, readServiceSettings } from "./service.ts";
import { httpOrigin } from "./urls.ts";

const TIMEOUT_MS = 5_000;

/** Where this machine reaches a server that listens on all its addresses. */
const OWN_ADDRESS: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

/**
 * Asks the server that runs with the same settings for `/healthz`, and throws unless it is well.
 * This is the health check of a container, which holds no other program that could ask.
 */
export async function checkHealth(environment: Environment, program: Program): Promise<string> {
  const { host, port } = readServiceSettings(environment, program);
  const url = `${httpOrigin(OWN_ADDRESS[host] ?? host, port)}/healthz`;
  const response = await createFetch()(url, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .catch((cause) => {
      throw new Error(`${url} does not answer: start the server, or check HOST and PORT`, {
        cause,
      });
    });
  if (!response.ok) throw new Error(`${url} answers ${response.status}: see the server's log`);
  return "Healthy";
}
