import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { Ajv } from "ajv";
import { parse } from "yaml";
import schema from "../../../gatehouse.schema.json" with { type: "json" };
import { SettingError } from "../../../runtime/settings.ts";
import { parseConfigFile } from "../../../server/config/file/parse.ts";
import { ROOT, run, temporaryFolder } from "../../support/process.ts";

const read = (text, env = {}, file = "g.yaml") =>
  parseConfigFile(text, file, (name) => ({ CLOUD_KEY: "key", ...env })[name]).catalogue;
const [, EXAMPLE] = /```yaml\n(.+?)```/s.exec(Deno.readTextFileSync(`${ROOT}docs/models.md`));
const provider = (fields) => `providers:\n  a:\n    url: http://127.0.0.1:1/v1\n    ${fields}\n`;
const model = (fields) => `models:\n  - id: m\n    ${fields}\n`;

Deno.test("the manual's file is read, however it is saved, and fits the shipped schema", () => {
  const { providers, models } = read(EXAMPLE);
  assertEquals([Object.keys(providers), providers.cloud.apiKey], [["local", "cloud"], "key"]);
  assertEquals(models.map(({ id, name, groups, fallback }) => [id, name, groups, fallback]), [
    ["fast", "gemma3:4b", undefined, undefined],
    ["best", "big-1", ["research"], "fast"],
  ]);
  const forms = ["\r\n", "\r", " \n"].map((end) => EXAMPLE.replaceAll("\n", end));
  for (const form of [...forms, JSON.stringify(parse(EXAMPLE), null, "\t")]) {
    assertEquals(read(form), { providers, models });
  }
  const fits = new Ajv().compile(schema);
  assertEquals([fits(parse(EXAMPLE)), fits({ models: [{ id: "m", group: [] }] })], [true, false]);
});

Deno.test("the guide's file is read at each of its steps", () => {
  const guide = Deno.readTextFileSync(`${ROOT}docs/guide.md`);
  const [one, two, tools] = [...guide.matchAll(/```yaml\n(.+?)```/gs)].map(([, text]) => text);
  assertEquals([one, two].map((text) => read(text).models.length), [1, 2]);

  using folder = temporaryFolder();
  Deno.writeTextFileSync(`${folder.path}/example.key`, "key\n");
  const { toolServers } = parseConfigFile(two + tools, `${folder.path}/g.yaml`, () => undefined);
  assertEquals(toolServers.map(({ name, approve }) => [name, approve]), [["example", "always"]]);
});

Deno.test("a bad file is refused with its line and field, and without its secret", () => {
  const cases = [
    ["# nothing yet\n", "line 1: the file must have"],
    ["models:\n", "line 1: models has no value"],
    ["models: []", "models must have a model"],
    ["\nguards: {}\n", "line 2: guards is not a field here"],
    ["providers:\n  a:\n    ulr: x\n", "line 3: providers.a.ulr is not a field here: use url,"],
    ["providers:\n  default: { url: 'http://a' }\n", "line 2: providers.default is the name of"],
    ["providers:\n  a: {}\n", "line 2: providers.a.url is missing"],
    ["providers:\n  a: hunter2\n", "line 2: providers.a must be a mapping"],
    ["providers:\n  - url: x\n", "line 1: providers must be a mapping, without dashes"],
    ["providers:\n\ta: hunter2\n", "line 2: this is not valid YAML: indent with spaces"],
    ["providers:\n  a: { url: 'http://a', api_key:hunter2 }", "line 2: providers.a.api_key:…"],
    [provider("api_key: hunter2"), "line 4: providers.a.api_key must be { env: NAME }"],
    [provider("api_key: *hunter2"), "line 4: put a value that starts with *"],
    [provider("api_key: !env hunter2"), "line 4: this is not valid YAML"],
    [provider("api_key: { env: hunter2 }"), "line 4: providers.a.api_key.env must be the name"],
    [provider("api_key: { env: UNSET }"), "line 4: providers.a.api_key names a variable that"],
    [provider("api_key: { file: hunter2 }"), "line 4: providers.a.api_key must name a readable"],
    [provider("headers: { X-Api-Key: hunter2 }"), "headers.X-Api-Key is a secret"],
    [provider("headers: { X-Team: Zürich }"), "headers.X-Team must be one line of ASCII"],
    [
      provider(
        "client_credentials: { token_url: 'http://a', client_id: c, client_secret: { env: CLOUD_KEY } }",
      ),
      "line 4: providers.a.client_credentials.token_url must be https",
    ],
    [model("<<: hunter2"), "the file has a << that is given no mapping"],
    [model("id: n"), "line 3: this is not valid YAML: this field is given twice"],
    [model("label:\u00a0M"), "line 3: replace the no-break space"],
    [model("groups:"), "line 3: models[0].groups has no value"],
    [model("groups: []"), "line 3: models[0].groups must name a group"],
    [model("groups: staff"), "line 3: models[0].groups must be a list"],
    [model("name: 3.10"), "line 3: models[0].name must be text: put it in quotes"],
    [model("images: yes"), "line 3: models[0].images must be true or false"],
    [model("context_tokens: 128.000"), "line 3: models[0].context_tokens must be at least 256"],
    [model("price: { input: 1,25, output: 2 }"), "line 3: models[0].price.25 is not a field"],
    [model("provider: b"), "line 3: models[0].provider must be one of default"],
    [model("fallback: m"), "line 3: models[0].fallback must be the id of another model"],
    [model("parameters: { model: x }"), "line 3: models[0].parameters cannot hold model"],
    ["models:\n  - id: m\n  - id: m\n", "line 3: models[1].id is an earlier model's too"],
  ];
  for (const [text, expected] of cases) {
    const { message } = assertThrows(() => read(text), SettingError);
    assertStringIncludes(message, expected);
    assert(message.startsWith("g.yaml, line") && !/hunter2|\n/.test(message), message);
  }
});

Deno.test("the settings name one more provider, and give the others their defaults", () => {
  const env = { INFERENCE_CONTEXT_TOKENS: "4096", INFERENCE_STALL_SECONDS: "7" };
  const { providers: { a, ...others } } = read(provider("first_token_seconds: 9"), env);
  assertEquals([a.contextTokens, a.stallMs, a.firstTokenMs, others], [4096, 7000, 9000, {}]);

  const both = read(provider(""), { INFERENCE_API_KEY: "ours" }).providers;
  assertEquals([both.default.apiKey, both.a.apiKey], ["ours", undefined]);
  assertThrows(() => read(model(""), { INFERENCE_MODEL: "m" }), SettingError, "INFERENCE_MODEL");
});

Deno.test("a secret's file is beside the configuration, and groups are spelt as users' are", () => {
  using folder = temporaryFolder();
  Deno.writeTextFileSync(`${folder.path}/key`, "\uFEFFs3cret\r\n");
  const text = provider("headers: { X-Key: { file: key } }") + model("groups: [/staff]");
  const { providers, models } = read(text, {}, `${folder.path}/g.yaml`);
  assertEquals([providers.a.headers, models[0].groups], [{ "x-key": "s3cret" }, ["staff"]]);
});

Deno.test("a bad, misnamed or missing file stops start-up", async () => {
  const cases = [
    ["gatehouse.yaml", {}, "gatehouse.yaml, line 3: models[0].lable is not a field"],
    ["gatehouse.yml", {}, "Rename gatehouse.yml to gatehouse.yaml"],
    ["other.yaml", { GATEHOUSE_CONFIG: "absent.yaml" }, "There is no absent.yaml"],
  ];
  for (const [name, settings, expected] of cases) {
    using folder = temporaryFolder();
    Deno.writeTextFileSync(`${folder.path}/${name}`, `\uFEFF${model("lable: M")}`);
    const env = { PORT: "0", INFERENCE_BASE_URL: "http://model.invalid/v1", ...settings };
    const { code, stderr } = await run("server/main.ts", { cwd: folder.path, env });
    assertEquals(code, 1);
    assertStringIncludes(stderr, expected);
  }
});
