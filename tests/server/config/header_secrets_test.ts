import { assert, assertThrows } from "@std/assert";
import { SettingError } from "../../../runtime/settings.ts";
import { parseConfigFile } from "../../../server/config/file/parse.ts";
import { readConfig } from "../../../server/mod.ts";

const PASTED = "“hunter2”";

function assertRefused(read, name) {
  const { message } = assertThrows(read, SettingError, `${name} must be one line of ASCII`);
  assert(!message.includes("hunter2"));
}

Deno.test("a setting's key that no header can carry is refused by name", () => {
  const names = [
    "INFERENCE_API_KEY",
    "DATABASE_AUTH_TOKEN",
    "MCP_GATEWAY_API_KEY",
    "SVC_AI_SEC_API_KEY",
    "SVC_AI_SEC_API_TOKEN",
  ];
  for (const name of names) {
    const env = (asked) => asked === name ? PASTED : undefined;
    assertRefused(() => readConfig(env, "http://127.0.0.1:8000"), name);
  }
});

Deno.test("a file's key that no header can carry is refused by name", () => {
  const url = "https://a.example";
  const secret = { env: "KEY" };
  const client = { token_url: url, client_id: "c", client_secret: secret };
  const tools = (auth) => ({ tool_servers: [{ name: "a", url, auth }] });
  const files = {
    "api_key": { providers: { a: { url, api_key: secret } } },
    "headers.X-Key": { providers: { a: { url, headers: { "X-Key": secret } } } },
    "value": tools({ header: "X-Key", value: secret }),
    "gateway_key": tools({ client_credentials: client, gateway_key: secret }),
  };
  const env = (name) => name === "KEY" ? PASTED : undefined;
  for (const [field, file] of Object.entries(files)) {
    assertRefused(() => parseConfigFile(JSON.stringify(file), "g.json", env), field);
  }
});
