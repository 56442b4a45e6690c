import { execFile } from "node:child_process";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { cpuSeconds } from "../measure.ts";
import type { Contestant } from "./contestants.ts";
import { facts, here, mint, ROUTE_PATH, scratch } from "./stage.ts";

/** Keeps a gateway busy for some seconds. Gives the CPU seconds that it spent, and on how much. */
export type Load = (
  gateway: Contestant,
  seconds: number,
) => Promise<{ cpu: number; count: number }>;

/** The loads share their tokens, because signing them is slow. */
const minted: Promise<string>[] = [];

/**
 * Calls by wrk, with `tokenCount` tokens in turn. A gateway's first run, its warm-up, lasts until it
 * has seen them all. Any failed call ends the benchmark.
 */
export async function calls(connections: number, tokenCount: number, body: string): Promise<Load> {
  while (minted.length < tokenCount) minted.push(mint());
  const tokens = await Promise.all(minted.slice(0, tokenCount));
  const files = [scratch("tokens", tokens.join("\n")), scratch("body", body)];
  const sentTo = new Map<Contestant, number>();

  return async function run(gateway, seconds): ReturnType<Load> {
    const { origin, pid, tokenHeader } = gateway;
    const sent = sentTo.get(gateway) ?? 0;
    const options = ["-t1", `-c${connections}`, `-d${seconds}`, "--timeout=30"];
    const script = ["-s", here("load.lua"), origin + ROUTE_PATH];
    const args = ["--", facts.key, ...files, tokenHeader, String(sent)];
    const before = cpuSeconds(pid);
    const { stdout } = await promisify(execFile)("wrk", [...options, ...script, ...args]);
    const cpu = cpuSeconds(pid) - before;
    const { requests, failed } = JSON.parse(stdout.slice(stdout.indexOf("{")));
    if (failed > 0) throw new Error(`${failed} of ${requests} calls failed`);
    sentTo.set(gateway, sent + requests);
    return sent + requests < tokenCount ? await run(gateway, seconds) : { cpu, count: requests };
  };
}

/** Streams that stay open. What is counted is the events that arrive once all are. */
export async function streams(streamCount: number): Promise<Load> {
  const bearer = `Bearer ${await mint()}`;

  return async ({ origin, pid, tokenHeader }, seconds) => {
    const headers = { "x-gateway-api-key": facts.key, [tokenHeader]: bearer };
    let events = 0;
    const open = () =>
      new Promise<{ destroy(): void }>((resolve, reject) => {
        get(origin + ROUTE_PATH, { headers, agent: false }, (stream) => {
          if (stream.statusCode !== 200) reject(new Error(`A stream got ${stream.statusCode}`));
          stream.on("data", (chunk) => events += String(chunk).split("data: ").length - 1);
          resolve(stream.on("error", () => {}));
        }).on("error", reject);
      });

    const opened = await Promise.all(Array.from({ length: streamCount }, open));
    const before = { cpu: cpuSeconds(pid), events };
    await sleep(seconds * 1000);
    const spent = { cpu: cpuSeconds(pid) - before.cpu, count: events - before.events };
    for (const stream of opened) stream.destroy();
    return spent;
  };
}
