import { assertEquals, assertRejects, assertStrictEquals } from "@std/assert";
import { isDeleteProfileConflict, isDeleteTopicConflict, SecSdkException } from "../../sdk/mod.ts";
import { invoke, OPERATIONS, verifyOperation } from "./operations/mod.ts";
import { A, inTurn, startService, status } from "./service.ts";

for (const [area, operations] of Object.entries(OPERATIONS)) {
  for (const name of Object.keys(operations)) {
    Deno.test(`${area}.${name}() sends its request and gives the reply`, () =>
      verifyOperation(area, name));
  }

  Deno.test(`every ${area} operation takes a signal as its last argument`, async () => {
    await using service = startService();
    const signal = AbortSignal.abort(new Error("Stopped"));
    for (const [name, [args]] of Object.entries(operations)) {
      const error = await assertRejects(() => invoke(service[area](), name, [...args, { signal }]));
      assertStrictEquals(error, signal.reason, name);
    }
    assertEquals([service.calls, service.tokenCalls], [[], []]);
  });

  Deno.test(`no ${area} operation goes untested`, async () => {
    await using service = startService();
    const client = service[area]();
    const methods = (object) =>
      Object.getOwnPropertyNames(Object.getPrototypeOf(object)).filter((name) =>
        !/^(constructor|wait|waitForScan|scanAll)$/.test(name)
      );
    const nested = Object.entries(client).flatMap(([key, resource]) =>
      methods(resource).map((name) => `${key}.${name}`)
    );
    assertEquals([...methods(client), ...nested].sort(), Object.keys(operations).sort());
  });
}

Deno.test("a delete's confirmation may be an object, plain text labelled JSON, or empty", async () => {
  const plain = new Response("gone for good", { headers: { "content-type": "application/json" } });
  await using service = startService(inTurn({ message: "gone", extra: 1 }, plain, status(204)));
  const { topics } = service.management();
  assertEquals(await topics.forceDelete(A), { message: "gone", extra: 1 });
  assertEquals(await topics.forceDelete(A), { message: "gone for good" });
  assertEquals(await topics.forceDelete(A), { message: "" });
  assertEquals(service.calls[0].query, {});
});

Deno.test("a proxy's web page does not pass for a delete's confirmation", async () => {
  await using service = startService(() =>
    new Response("<h1>Sign in", { headers: { "content-type": "text/html" } })
  );
  await assertRejects(() => service.management().topics.delete(A), SecSdkException, "web page");
});

Deno.test("a refused delete says what still uses the profile or topic", async () => {
  const body = { message: "in use", payload: [{ policy_id: "1", policy_name: "p", priority: 1 }] };
  await using service = startService(() => status(409, body));
  const profile = await assertRejects(() => service.management().profiles.delete(A));
  const topic = await assertRejects(() => service.management().topics.delete(A));
  assertEquals(profile.body, body);
  assertEquals([profile, topic, new Error()].map(isDeleteProfileConflict), [true, false, false]);
  assertEquals([profile, topic, new Error()].map(isDeleteTopicConflict), [false, true, false]);
});

Deno.test("an empty reply to scanLogs.query() or createPropertyName() is a success", async () => {
  await using service = startService(() => status(200));
  const query = { time_interval: 1, time_unit: "day", pageNumber: 1, pageSize: 9, filter: "all" };
  assertEquals(await service.management().scanLogs.query(query), {});
  assertEquals(service.calls[0].body, undefined);
  assertEquals(await service.redTeam().customAttacks.createPropertyName({ name: "tone" }), {});
});

Deno.test("a partial report that has been paid for is a success, whatever its reply holds", async () => {
  await using service = startService(() => "unlocked");
  assertEquals(await service.redTeam().reports.generatePartialReport(A), { message: "unlocked" });
});

Deno.test("getQuota() turns to GET where POST is refused, and only then", async () => {
  for (const code of [403, 405]) {
    await using service = startService(({ method }) =>
      method === "GET" ? { static: {} } : status(code)
    );
    assertEquals(await service.redTeam().getQuota(), { static: {} });
  }
  await using service = startService(() => status(404));
  await assertRejects(() => service.redTeam().getQuota(), SecSdkException, "POST");
  assertEquals(service.calls.length, 1);
});

Deno.test("downloadReport() parses JSON and leaves an archive as bytes", async () => {
  const bytes = new Uint8Array([0x50, 0x4b, 0xff, 0xfe]);
  const archive = new Response(bytes, { headers: { "content-type": "application/zip" } });
  await using service = startService(inTurn({ score: 3 }, archive));
  assertEquals(await service.redTeam().reports.downloadReport(A, "JSON"), { score: 3 });
  assertEquals(await service.redTeam().reports.downloadReport(A, "ALL"), bytes);
});

Deno.test("uploadPromptsCsv() makes any file's name end in .csv", async () => {
  await using service = startService();
  for (const name of ["Mine.CSV", "export.txt", "/home/ada/set.csv"]) {
    await service.redTeam().customAttacks.uploadPromptsCsv(A, new File(["prompt"], name));
  }
  const names = service.calls.map(({ text }) => text.match(/filename="(.*)"/)[1]);
  assertEquals(names, ["Mine.csv", "export.txt.csv", "set.csv"]);
});
