// The calls that the loads send. The tool server answers a large one with the same bytes.
import { prose, random, WORDS } from "../chat/prose.ts";

const LARGE_BYTES = 1e6;

function toolCall(args: object): string {
  const params = { name: "echo", arguments: args };
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
}

/** As many items as fill a large body. */
function fill<Item>(create: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let size = 0; size < LARGE_BYTES; size += JSON.stringify(items.at(-1)).length) {
    items.push(create(items.length));
  }
  return items;
}

export const SMALL_CALL = toolCall({ text: "hello" });

/** One long string with nothing to escape, as a file or an image is. */
export function fileCall(): string {
  const bytes = Uint8Array.from({ length: LARGE_BYTES * 3 / 4 }, () => random() * 256);
  return toolCall({ file: bytes.toBase64() });
}

/** One long string with quotes, line breaks and characters outside ASCII. */
export function proseCall(): string {
  return toolCall({ text: fill(() => `${prose(30)}"${prose(3)}" — ${prose(10)}\n`).join("") });
}

/** Many short values, as a query gives. */
export function rowsCall(): string {
  const row = (id: number) => ({ id, name: WORDS[id], note: prose(5), price: id % 1000 / 10 });
  return toolCall({ rows: fill(row) });
}
