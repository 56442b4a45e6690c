// Measures one SDK in a fresh process: contestant.ts MODULE_URL [SERVICE_URL]
import { measureCalls, type Sample } from "./workload.ts";

const [moduleUrl, serviceUrl] = process.argv.slice(2);

// Given as an argument, so that the runtime cannot read it ahead, before the clock starts.
const start = performance.now();
const sdk = await import(moduleUrl!);
const importMs = performance.now() - start;

const sample: Sample = {
  importMs,
  ...serviceUrl && await measureCalls(sdk, serviceUrl),
};
console.log(JSON.stringify(sample));
