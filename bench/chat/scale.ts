import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileUrl } from "../../server/store/database/connection.ts";
import { openDatabase } from "../../server/store/database/database.ts";
import { sql } from "../../server/store/database/sql.ts";
import { outlineUnindexed } from "../../server/store/search.ts";
import { median, percentile } from "../measure.ts";
import { type Gatehouse, gatehouse } from "./contestants.ts";
import { delaysDuring, milliseconds, spread } from "./load.ts";
import { CHINESE_WORDS, WORDS } from "./prose.ts";
import { DAY_MS, seeded, SEEDED_UNTIL } from "./seed.ts";
import type { Rows, Runtime } from "./stage.ts";

const [TENTH, FULL] = [10_000, 100_000];
const [ADMIN, HEAVY, TYPICAL] = [0, 1, 50];
const SAMPLES = 7;
const UNINDEXED = 10_000;

export type View = [name: string, user: number, path: string];

/** Gives the reply's text. Throws when the request fails. */
export async function call(server: Gatehouse, user: number, path: string, method = "GET") {
  const headers = { cookie: server.cookies[user]! };
  const response = await fetch(`${server.origin}/api${path}`, { method, headers });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} gave ${response.status}: ${text}`);
  return text;
}

async function listViews(server: Gatehouse): Promise<View[]> {
  const get = async (user: number, path: string) => JSON.parse(await call(server, user, path));
  async function pages(name: string, path: string): Promise<View[]> {
    const { total, pageSize } = await get(ADMIN, path);
    const last = `${path}&page=${Math.ceil(total / pageSize)}`;
    return [[`${name}, first page`, ADMIN, path], [`${name}, last page`, ADMIN, last]];
  }
  const own = (who: string, user: number): View[] => [
    [`${who}: conversations, first 100`, user, "/conversations?limit=100"],
    [`${who}: conversations, all`, user, "/conversations"],
    [`${who}: search, commonest word`, user, `/search?q=${WORDS[0]}`],
    [`${who}: search, rare word`, user, `/search?q=${WORDS[2_000]}`],
    [`${who}: search, three words`, user, `/search?q=${WORDS[0]}+${WORDS[9]}+${WORDS[99]}`],
    [`${who}: search, one letter`, user, "/search?q=t"],
    [`${who}: search, Chinese`, user, `/search?q=${CHINESE_WORDS[0]}`],
  ];
  const day = (daysAgo: number) => new Date(SEEDED_UNTIL - daysAgo * DAY_MS).toJSON().slice(0, 10);
  const usage = (by: string, days: number, format = "json"): View => [
    `Usage by ${by}, ${days} days${format === "csv" ? ", CSV" : ""}`,
    ADMIN,
    `/admin/usage?by=${by}&from=${day(days - 1)}&to=${day(0)}&format=${format}`,
  ];
  const [{ id }] = await get(HEAVY, "/conversations?limit=1");
  return [
    ...own("Typical user", TYPICAL),
    ...own("Heavy user", HEAVY),
    ["Messages of a conversation", HEAVY, `/conversations/${id}/messages`],
    ["Audit of a conversation", ADMIN, `/admin/conversations/${id}`],
    ...await pages("Audit list", "/admin/conversations?"),
    ...await pages("Audit list of one name", "/admin/conversations?username=user99"),
    ...await pages("Audit list, filter that all match", "/admin/conversations?username=u"),
    ...await pages("Record of reads", "/admin/reads?"),
    ...await pages("Accounts", "/admin/users?username=user"),
    ...["day", "user", "day,user"].flatMap((by) => [usage(by, 30), usage(by, 366)]),
    usage("day,user", 366, "csv"),
  ];
}

/** A view's median time, and the longest that another request waited while it was made. */
export async function time(server: Gatehouse, [, user, path]: View) {
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const startedAt = performance.now();
    await call(server, user, path);
    times.push(performance.now() - startedAt);
  }
  const stalls = [];
  for (let sample = 0; sample < 3; sample++) {
    stalls.push(await longestWaitDuring(server, call(server, user, path)));
  }
  return { median: milliseconds(median(times)), stall: milliseconds(median(stalls)) };
}

async function longestWaitDuring(
  server: Gatehouse,
  work: Promise<unknown>,
): Promise<number> {
  let working = true;
  const finished = work.finally(() => working = false);
  const waits = [];
  while (working) {
    const startedAt = performance.now();
    await call(server, TYPICAL, "/me");
    waits.push(performance.now() - startedAt);
  }
  await finished;
  return percentile(waits, 100);
}

/** Every list, search and report, at two sizes. */
export async function views(runtime: Runtime): Promise<Rows> {
  const rows: Rows = [];
  for (const size of [TENTH, FULL]) {
    const path = await seeded(size);
    const server = await gatehouse(runtime, { path, users: 100 });
    for (const [index, view] of (await listViews(server)).entries()) {
      const { median, stall } = await time(server, view);
      const figures: Rows[number] = size === TENTH
        ? { "A tenth, ms": median }
        : { "Full size, ms": median, "Longest stall, ms": stall };
      rows[index] = { View: view[0], ...rows[index], ...figures };
    }
    await server.stop();
    rmSync(path);
  }
  return rows;
}

/** The delay of tokens during the long jobs, at full size. */
export async function longJobs(runtime: Runtime): Promise<Rows> {
  const path = await seeded(FULL);
  const database = await openDatabase({ url: fileUrl(path) });
  const rows: Rows = [];
  async function during(job: string, work: () => Promise<unknown>): Promise<void> {
    const startedAt = performance.now();
    let seconds = 0;
    const delays = await delaysDuring(server, async () => {
      await work();
      seconds = (performance.now() - startedAt) / 1000;
    });
    rows.push({ "Job": job, "Took, s": seconds.toFixed(1), "Tokens, ms": spread(delays) });
  }
  async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
    while (!await condition()) await sleep(100);
  }

  let server = await gatehouse(runtime, { path, users: 100 });
  const everyView = await listViews(server);
  await during("None", () => sleep(1_000));
  await during("Every view in turn", async () => {
    for (const [, user, path] of everyView) await call(server, user, path);
  });

  const latest = sql`SELECT seq FROM messages WHERE depth > 0 ORDER BY seq DESC LIMIT ${UNINDEXED}`;
  await database.write(
    sql`DELETE FROM search WHERE rowid IN (${latest})`,
    sql`UPDATE messages SET indexed = 0 WHERE seq IN (${latest})`,
  );
  await during(
    `Indexing ${UNINDEXED} messages`,
    () => until(async () => (await outlineUnindexed(database, 1)).length === 0),
  );

  await server.stop();

  const CHAT_RETENTION_DAYS = String(Math.floor((Date.now() - SEEDED_UNTIL) / DAY_MS) + 364);
  server = await gatehouse(runtime, { path, users: 100, settings: { CHAT_RETENTION_DAYS } });
  await during("A day's retention", () => until(() => server.output().includes("erased old")));

  const { id } = JSON.parse(await call(server, HEAVY, "/me"));
  await during("Erasing the heavy user", () => call(server, ADMIN, `/admin/users/${id}`, "DELETE"));
  await server.stop();
  await database.close();
  rmSync(path);
  return rows;
}
