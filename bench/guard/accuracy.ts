// Counts what is found and what is a false alarm, and prints the rows as JSON.
import { createGuard, type Span } from "../../sdk/guard/mod.ts";
import { readCorpus } from "./corpus.ts";
import { PASTES } from "./pastes.ts";
import { findWithPeer } from "./peer.ts";
import { fillPastes, type Labelled, makeSamples } from "./samples.ts";

const guard = createGuard();
const contestants: ((text: string) => Span[] | Promise<Span[]>)[] = [guard.find, findWithPeer];

/** The percentage of values found. Ours must cover a value whole; the peer need only touch it. */
async function recall(samples: Labelled[]): Promise<number[]> {
  let [ours, peer] = [0, 0];
  for (const { text, start, end } of samples) {
    if (guard.find(text).some((span) => span.start <= start && span.end >= end)) ours++;
    if ((await findWithPeer(text)).some((span) => span.start < end && span.end > start)) peer++;
  }
  return [ours, peer].map((found) => 100 * found / samples.length);
}

const rows: Record<string, number[]> = {};
// The seed differs from CI's, so that the rules are not measured on what they were tested with.
for (const [kind, samples] of Map.groupBy(makeSamples(100, 4), ({ kind }) => kind)) {
  rows[`Found of ${samples.length} of the kind ${kind}, %`] = await recall(samples);
}
rows[`Found in ${PASTES.length} pastes, %`] = await recall(fillPastes(PASTES, 10));
const texts = readCorpus().map(({ text }) => text);
const megabytes = texts.reduce((sum, text) => sum + new TextEncoder().encode(text).length, 0) / 1e6;
const counts = [];
for (const find of contestants) {
  let alarms = 0;
  for (const text of texts) alarms += (await find(text)).length;
  counts.push(alarms);
}
rows[`Alarms in ${megabytes.toFixed(1)} MB of packages`] = counts;
console.log(JSON.stringify(rows));
