// What every contestant is given: a scratch folder, a realm's key, a gateway key and a tool server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { exportJWK, exportSPKI, generateKeyPair, SignJWT } from "jose";
import { createGatewayKey } from "../../mcp/gateway_keys.ts";
import { serve } from "../../runtime/serve.ts";

/** A server that the benchmark started. */
export interface Running {
  pid: number;
  origin: string;
  stop(): Promise<unknown>;
}

export const ROUTE_PATH = "/ws-1/chat/mcp";
export const BUN = ["bun", "run", "--no-env-file"];

/** The absolute form of a path from this folder. */
export function here(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

const folder = mkdtempSync(join(tmpdir(), "gatehouse-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Writes a scratch file, and gives its path. */
export function scratch(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Runs a server on a free `PORT`, with its log going to a file, and waits until it answers. */
export async function start([program, ...args]: string[], settings = {}): Promise<Running> {
  const probe = serve(() => new Response(), { host: "127.0.0.1", port: 0 });
  await probe.close();
  const { origin, port } = new URL(probe.url);
  const logPath = join(folder, `${port}.log`);
  const log = openSync(logPath, "w");
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, PORT: port, ...settings };
  const child = spawn(program!, args, { env, cwd: folder, stdio: ["ignore", log, log] });
  const exited = once(child, "exit");
  process.on("exit", () => child.kill("SIGKILL"));

  while (!await fetch(origin).then((answer) => answer.arrayBuffer(), () => undefined)) {
    if (child.exitCode !== null) throw new Error(`${program}: ${readFileSync(logPath, "utf8")}`);
    await sleep(50);
  }
  return { pid: child.pid!, origin, stop: () => (child.kill("SIGKILL"), exited) };
}

const { publicKey, privateKey } = await generateKeyPair("RS256");
const keySet = { keys: [{ ...await exportJWK(publicKey), kid: "bench", use: "sig" }] };

export const publicKeyPath = scratch("public.pem", await exportSPKI(publicKey));
export const upstream = await start(
  [...BUN, here("upstream.ts"), scratch("certs.json", JSON.stringify(keySet))],
);

export const facts = {
  workspace: "ws-1",
  stack: "chat",
  issuer: `${upstream.origin}/realms/main`,
  audience: "chat-mcp",
  clientId: "chat-client",
  upstream: `${upstream.origin}/mcp`,
  key: createGatewayKey(),
};

/** A token with the claims, and so the size, of one from Keycloak. */
export function mint(changes: Record<string, unknown> = {}): Promise<string> {
  const now = Math.floor(Date.now() / 1000);
  return new SignJWT({
    exp: now + 3600,
    iat: now,
    jti: crypto.randomUUID(),
    iss: facts.issuer,
    aud: facts.audience,
    sub: crypto.randomUUID(),
    typ: "Bearer",
    azp: facts.clientId,
    realm_access: { roles: ["default-roles-main", "chat:mcp.invoke"] },
    scope: "profile email mcp.invoke",
    preferred_username: `service-account-${facts.clientId}`,
    gateway_workspace: facts.workspace,
    ...changes,
  }).setProtectedHeader({ alg: "RS256", typ: "JWT", kid: "bench" }).sign(privateKey);
}
