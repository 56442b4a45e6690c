import { spawn } from "node:child_process";
import { copyFileSync, createWriteStream, existsSync, rmSync } from "node:fs";
import process from "node:process";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileUrl } from "../../server/store/database/connection.ts";
import { cpuSeconds, residentMegabytes } from "../measure.ts";
import { type Gatehouse, gatehouse } from "./contestants.ts";
import { seedRecord } from "./record_seed.ts";
import { call, time } from "./scale.ts";
import { commandFor, type Rows, type Runtime, scratch } from "./stage.ts";

const COUNT = 1_000_000;
const [ADMIN, HEAVY, TYPICAL] = [0, 1, 50];
const MONTH = "from=2026-06-01&to=2026-06-30";

/** Each filtered view, the whole download, and `audit verify`. */
export async function recordAtScale(runtime: Runtime): Promise<Rows> {
  const [original, path, download] = [scratch("record.db"), scratch(), scratch()];
  if (!existsSync(original)) await seedRecord(original, COUNT);
  copyFileSync(original, path);

  const rows: Rows = [];
  const server = await gatehouse(runtime, { path, users: 100 });
  for (const [name, query] of Object.entries(await listViews(server))) {
    const { median } = await time(server, [name, ADMIN, `/admin/${query}`]);
    rows.push({ "What": name, "ms": median, "CPU ms": "", "Peak MB": "" });
  }
  rows.push({ What: "Download as JSON Lines", ...await saveRecord(server, download) });
  await server.stop();
  rows.push({ What: "audit verify", ...await verify(runtime, path) });
  rows.push({ What: "The same, --against", ...await verify(runtime, path, "--against", download) });
  for (const file of [path, download]) rmSync(file);
  return rows;
}

async function listViews(server: Gatehouse): Promise<Record<string, string>> {
  const get = async (user: number, path: string) => JSON.parse(await call(server, user, path));
  const [admin, heavy, typical] = await Promise.all(
    [ADMIN, HEAVY, TYPICAL].map(async (user) => (await get(user, "/me")).id),
  );
  const [{ targetId }] = (await get(ADMIN, "/admin/audit?action=conversation.read")).rows;
  const [{ scanId }] = (await get(ADMIN, "/admin/findings")).rows;
  const year = "from=2026-01-01&to=2026-12-31";
  return {
    "Audit": "audit",
    "Audit, page 1,000": "audit?page=1000",
    "Audit, a month": `audit?${MONTH}`,
    "Audit, common action": "audit?action=login.started",
    "Audit, rare action in a month": `audit?action=account.changed&${MONTH}`,
    "Audit, busy actor": `audit?actor=${admin}`,
    "Audit, busy actor, rare action": `audit?actor=${admin}&action=account.changed`,
    "Audit, person": `audit?person=${typical}`,
    "Audit, person and busy actor": `audit?person=${typical}&actor=${admin}`,
    "Audit, conversation": `audit?target=${targetId}`,
    "Audit, after an early entry": "audit?after=1000",
    "Audit, after a late entry": `audit?after=${COUNT}`,
    "Audit, after an early entry, rare action": "audit?after=1000&action=account.changed",
    "Audit, after an early entry, person": `audit?after=1000&person=${typical}`,
    "Audit, after an early entry, a later month": `audit?after=1000&${MONTH}`,
    "Audit, after an early entry, from a later day": "audit?after=1000&from=2026-06-01",
    "Audit, after an early entry, page 500": "audit?after=1000&page=500",
    "Readings": "reads",
    "Findings": "findings",
    "Findings, a day's blocks": "findings?verdict=blocked&from=2026-12-31&to=2026-12-31",
    "Findings, common cause": "findings?cause=dlp",
    "Findings, rare cause": "findings?cause=no+answer+came+in+time",
    "Findings, common cause, rare kind": "findings?cause=dlp&verdict=failed",
    "Findings, common cause, blocked": "findings?cause=dlp&verdict=blocked",
    "Findings, heavy person": `findings?person=${heavy}`,
    "Findings, heavy person, rare kind": `findings?person=${heavy}&verdict=failed`,
    "Findings, heavy person and cause": `findings?person=${heavy}&cause=injection`,
    "Findings, scan id": `findings?scanId=${scanId}`,
    "Chart, a month": `findings/summary?${MONTH}`,
    "Chart, a month of a cause": `findings/summary?cause=dlp&${MONTH}`,
    "Chart, a month of the heavy person": `findings/summary?person=${heavy}&${MONTH}`,
    "Chart, a year": `findings/summary?${year}`,
    "Chart, a year of the heavy person": `findings/summary?person=${heavy}&${year}`,
    "Chart, a year of both": `findings/summary?person=${heavy}&cause=dlp&${year}`,
    "Chart, a year of a cause": `findings/summary?cause=dlp&${year}`,
  };
}

async function saveRecord(server: Gatehouse, file: string): Promise<Rows[number]> {
  const [startedAt, cpuBefore] = [performance.now(), cpuSeconds(server.pid)];
  const headers = { cookie: server.cookies[ADMIN]! };
  const response = await fetch(`${server.origin}/api/admin/audit?format=jsonl`, { headers });
  if (!response.ok) throw new Error(`The download gave ${response.status}`);
  await pipeline(response.body!, createWriteStream(file));
  return costOf(server.pid, startedAt, cpuBefore);
}

/** What the command had cost when it was last seen running. Throws unless it finds the chain whole. */
async function verify(runtime: Runtime, path: string, ...options: string[]): Promise<Rows[number]> {
  const [program, ...args] = commandFor(runtime, "../../server/main.ts");
  const { PATH, HOME } = process.env;
  const startedAt = performance.now();
  const child = spawn(program!, [...args, "audit", "verify", ...options], {
    env: { PATH, HOME, DATABASE_URL: fileUrl(path) },
    cwd: scratch(""),
    stdio: ["ignore", "ignore", "inherit"],
  });
  let cost = {};
  while (child.exitCode === null && child.signalCode === null) {
    // A process that has just ended is still in /proc, but without its memory.
    try {
      cost = costOf(child.pid!, startedAt);
    } catch { /* The figures from just before stand. */ }
    await sleep(20);
  }
  if (child.exitCode !== 0) throw new Error("audit verify failed");
  return cost;
}

function costOf(pid: number, startedAt: number, cpuBefore = 0): Rows[number] {
  const { peak } = residentMegabytes(pid);
  if (Number.isNaN(peak)) throw new Error(`Process ${pid} has ended`);
  return {
    "ms": Math.round(performance.now() - startedAt),
    "CPU ms": Math.round((cpuSeconds(pid) - cpuBefore) * 1000),
    "Peak MB": Math.round(peak),
  };
}
