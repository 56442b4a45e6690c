import { assert, assertEquals } from "@std/assert";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "yaml";
import { ROUTES } from "../../server/http/app.ts";
import { PASSWORD, startChatWithSso } from "../support/chat.ts";
import { visitProvider } from "../support/client.ts";
import { ROOT } from "../support/process.ts";
import { startChatWithTools, startToolServer, waitingIn } from "../support/tools.ts";
import { conversationOf } from "../support/turns.ts";
import { standIn } from "../../demo/stand_ins/model.ts";
import { startRealm } from "../../demo/stand_ins/realm.ts";
import { startWiki } from "../../demo/stand_ins/wiki.ts";
import { startScanner } from "../../demo/stand_ins/scanner.ts";

const { paths, components } = parse(Deno.readTextFileSync(`${ROOT}docs/openapi.yaml`));
const documented = Object.entries(paths).flatMap(([path, { parameters: _, ...methods }]) =>
  Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`)
).sort();

const isUnderApi = (name) => name.includes(" /api/");

const ajv = new Ajv2020({ strict: false, validateFormats: false });
function assertFits(name, { schema }, value) {
  assert(ajv.validate({ ...schema, components }, value), `${name}: ${ajv.errorsText()}`);
}

Deno.test("the OpenAPI document and the manual list exactly the routes that exist", () => {
  const routes = Object.keys(ROUTES).sort();
  assertEquals(
    documented.filter(isUnderApi),
    routes.map((name) => name.replace(/:(\w+)/g, "{$1}")).sort(),
  );
  const manual = Deno.readTextFileSync(`${ROOT}docs/api.md`);
  assertEquals(
    [...manual.matchAll(/^\| `([A-Z]+ \/api\S+)`/gm)].map(([, name]) => name).sort(),
    routes,
  );
});

Deno.test("every operation takes and gives what the OpenAPI document says", async () => {
  await using scanner = startScanner();
  await using files = startToolServer({ write: {} });
  await using wikiRealm = await startRealm({ registration: true });
  await using wiki = startWiki(wikiRealm);
  await using chat = await startChatWithTools(
    [{ name: "files", url: files.url }, { name: "wiki", url: wiki.url, auth: "oauth" }],
    scanner.env,
    (env) => startChatWithSso({ ann: {} }, env),
  );
  chat.model.reply = standIn;
  const admin = await chat.signIn("admin");
  const tried = new Set();
  const turnId = crypto.randomUUID();

  async function check(
    name,
    { id, keyId, shareId, fileId, json, query = "", client = admin, init } = {},
  ) {
    const [method, path] = name.split(" ");
    const { requestBody, responses } = paths[path][method.toLowerCase()];
    if (json) assertFits(name, requestBody.content["application/json"], json);
    const { status, headers, body } = await client.call(
      method,
      path.replace("{id}", id).replace("{turnId}", turnId).replace("{keyId}", keyId).replace(
        "{shareId}",
        shareId,
      )
        .replace("{fileId}", fileId) + query,
      json,
      init,
    );
    assert(responses[status], `${name} gave ${status}`);
    const { content } = components.responses[responses[status].$ref?.split("/").at(-1)] ??
      responses[status];
    if (content) assertFits(name, content[headers.get("content-type").split(";")[0]], body);
    assert(
      !Array.isArray(body.rows ?? body) || (body.rows ?? body).length > 0,
      `${name} listed nothing`,
    );
    tried.add(name);
    return body;
  }

  const id = crypto.randomUUID();
  await check("PUT /api/me/instructions", { json: { text: "Be brief" } });
  await check("POST /api/chat", { json: { conversationId: id, message: "say classified" } });
  await check("POST /api/conversations/{id}/retry", { id, json: { resumable: true } });
  const upload = { query: "?name=cards.txt", init: { body: "4111111111111111" } };
  const [file, unsent] = [
    await check("POST /api/files", upload),
    await check("POST /api/files", upload),
  ];
  const edit = { id: turnId, text: "say again", parentId: null, files: [file.id] };
  await check("POST /api/conversations/{id}/turns", { id, json: edit });
  await check("GET /api/files/{id}", file);
  await check("GET /api/files/{id}/preview", file);
  await check("GET /api/admin/conversations/{id}/files/{fileId}", { id, fileId: file.id });
  await check("DELETE /api/files/{id}", unsent);
  await check("POST /api/conversations/{id}/branch", { id, json: { messageId: turnId } });
  await check("POST /api/guard/preview", {
    json: { text: "4111111111111111", conversationId: id },
  });
  const { callId } = waitingIn(await conversationOf(admin, id).turn({ text: "write this" }));
  await check("GET /api/conversations/{id}/activity", { id });
  await check("POST /api/conversations/{id}/approvals", { id, json: { callId, allow: true } });
  await check("PATCH /api/conversations/{id}/tools", { id, json: { off: ["wiki"] } });
  await check("POST /api/tools/{id}/connection", { id: "wiki", json: { conversationId: id } });
  await check("DELETE /api/tools/{id}/connection", { id: "wiki" });
  await check("POST /api/conversations/{id}/stop", { id });
  await check("PATCH /api/conversations/{id}", { id, json: { title: "New" } });
  await check("GET /api/conversations/{id}/export", { id, query: "?format=json" });
  await check("GET /api/admin/usage", { query: "?by=day,user" });
  await check("GET /api/admin/usage", { query: "?format=csv" });
  await check("GET /api/admin/audit", { query: "?format=jsonl" });
  await check("GET /api/admin/audit");
  await check("POST /api/admin/doctor");
  await check("GET /api/admin/users/{id}", admin.me);
  await check("GET /api/search", { query: "?q=say" });

  const share = (json) => check("POST /api/conversations/{id}/share", { id, json });
  await check("GET /api/shared/{id}", { id: (await share({})).token });
  await check("GET /api/admin/users/{id}/shares", admin.me);
  await check("DELETE /api/me/shares/{shareId}", { shareId: (await share({ tools: true })).id });
  await check("DELETE /api/admin/users/{id}/shares/{shareId}", {
    ...admin.me,
    shareId: (await share({ reasoning: true })).id,
  });

  const makeKey = () => check("POST /api/me/keys", { json: { name: "Editor", expiresInDays: 1 } });
  const init = { headers: { authorization: `Bearer ${(await makeKey()).key}` } };
  const messages = [{ role: "user", content: "say hi" }];
  await check("POST /v1/chat/completions", { init, json: { messages } });
  await check("GET /v1/models", { init });
  await check("GET /v1/models/{id}", { init, id: "stand-in" });
  await check("GET /api/admin/users/{id}/keys", admin.me);
  await check("DELETE /api/me/keys/{keyId}", { keyId: (await makeKey()).id });
  await check("DELETE /api/admin/users/{id}/keys/{keyId}", {
    ...admin.me,
    keyId: (await makeKey()).id,
  });

  const client = chat.client();
  await check("GET /api/auth/callback", {
    client,
    query: (await visitProvider(client, "ann")).search,
  });
  const events = { "http://schemas.openid.net/event/backchannel-logout": {} };
  const claims = {
    iss: chat.realm.issuer,
    aud: "chat",
    iat: Math.floor(Date.now() / 1000),
    sub: "ann",
    events,
  };
  const body = new URLSearchParams({ logout_token: await chat.realm.sign(claims) });
  await check("POST /api/auth/backchannel-logout", { init: { body } });
  const [ann] = (await admin.get("/api/admin/users?username=ann")).rows;
  await admin.call("DELETE", `/api/admin/users/${ann.id}`);
  await check("GET /api/admin/erased-users");
  await check("POST /api/admin/erased-users/{id}/readmit", ann);
  await check("POST /api/auth/sign-out", { client });
  for (const name of documented) {
    if (name.startsWith("GET") && !tried.has(name)) await check(name, { id });
  }

  const credentials = { username: "bo", password: PASSWORD };
  const account = await check("POST /api/admin/users", { json: credentials });
  await check("POST /api/auth/local-login", { client, json: credentials });
  await check("POST /api/me/password", {
    client,
    json: { currentPassword: PASSWORD, newPassword: PASSWORD },
  });
  await check("PATCH /api/admin/users/{id}", {
    id: account.id,
    json: { dailyTokens: 5, groups: ["staff"] },
  });
  await check("POST /api/admin/users/{id}/logout", account);
  await check("DELETE /api/admin/users/{id}", account);
  await check("DELETE /api/conversations/{id}", { id });
  await check("POST /api/auth/logout");
  assertEquals([...tried].sort(), documented);
});
