// Every operation, as `name: [arguments, request line, { body, reply, result }]`. Unless an entry
// says otherwise no body is sent, the reply is ANY_OBJECT, and the result is the reply.
import node from "node:assert/strict";
import { inTurn, startService, status } from "../service.ts";
import management from "./management.ts";
import modelSecurity from "./model_security.ts";
import redTeam from "./red_team.ts";
import scan from "./scan.ts";

export const OPERATIONS = { scan, management, modelSecurity, redTeam };

const ANY_OBJECT = { status: "NEWLY_INVENTED", description: null, undocumented: { kept: [1] } };

/** Calls an operation, such as `profiles.get`, on a client. */
export function invoke(client, name, args) {
  const [method, resource] = name.split(".").reverse();
  return (resource ? client[resource] : client)[method](...args);
}

/** Runs one operation, and asserts what it sent and what it gave. It works on Bun too. */
export async function verifyOperation(area, name) {
  const [args, line, expected] = OPERATIONS[area][name];
  const { body, reply, result = reply } = { reply: ANY_OBJECT, ...expected };
  await using service = startService(inTurn(reply ?? status(204)));

  node.deepEqual(await invoke(service[area](), name, args), result);
  node.deepEqual(service.lines(), [line]);
  if (body instanceof RegExp) node.match(service.calls[0].body, body);
  else node.deepEqual(service.calls[0].body, body);
  const authorization = area === "scan" ? null : "Bearer access-token-1";
  node.equal(service.calls[0].headers.get("authorization"), authorization);
}

if (import.meta.main) {
  for (const [area, operations] of Object.entries(OPERATIONS)) {
    for (const name of Object.keys(operations)) await verifyOperation(area, name);
    console.log(area, Object.keys(operations).length);
  }
}
