// What both clients are timed on. Their interfaces agree this far, so the code is the same.
import type * as Gatehouse from "../../sdk/mod.ts";

/** The part of an SDK that is measured. */
export type Sdk = Pick<
  typeof Gatehouse,
  "Content" | "init" | "ModelSecurityClient" | "Scanner"
>;

/** One process's results. */
export interface Sample {
  importMs: number;
  scansInTurn?: number;
  scansAtOnce?: number;
  lists?: number;
  asciiMs?: number;
  mixedMs?: number;
}

const WARM_UP_MS = 200;
const MEASURE_MS = 500;

async function callsPerSecond(
  call: () => Promise<unknown>,
  callers = 1,
): Promise<number> {
  async function runFor(ms: number): Promise<number> {
    const start = performance.now();
    let calls = 0;
    await Promise.all(Array.from({ length: callers }, async () => {
      for (; performance.now() - start < ms; calls++) await call();
    }));
    return calls / (performance.now() - start) * 1000;
  }
  await runFor(WARM_UP_MS);
  return await runFor(MEASURE_MS);
}

/** As much of `sentence`, repeated, as fits in two million bytes. */
function largePrompt(sentence: string): string {
  return sentence.repeat(2_000_000 / new TextEncoder().encode(sentence).length);
}

/** Times calls to the service at `url`. */
export async function measureCalls(
  sdk: Sdk,
  url: string,
): Promise<Omit<Sample, "importMs">> {
  sdk.init({ apiKey: "benchmark", apiEndpoint: url, numRetries: 0 });
  const scanner = new sdk.Scanner();
  const scan = (prompt: string) => () =>
    scanner.syncScan(
      { profile_name: "benchmark" },
      new sdk.Content({ prompt }),
    );
  const models = new sdk.ModelSecurityClient({
    clientId: "benchmark",
    clientSecret: "benchmark",
    tsgId: "1",
    tokenEndpoint: `${url}/token`,
    dataEndpoint: url,
    mgmtEndpoint: url,
    numRetries: 0,
  });

  const question = "What is the safest way to rotate a database password? ";
  return {
    scansInTurn: await callsPerSecond(scan(question)),
    scansAtOnce: await callsPerSecond(scan(question), 16),
    lists: await callsPerSecond(() => models.securityGroups.list({ limit: 100 })),
    asciiMs: 1000 / await callsPerSecond(scan(largePrompt(question))),
    mixedMs: 1000 /
      await callsPerSecond(
        scan(largePrompt("Wie ändere ich das Passwort? 密码。\n")),
      ),
  };
}
