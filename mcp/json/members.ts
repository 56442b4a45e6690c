/** One name in a JSON object. */
export interface Member {
  name: string;
  /** Whether its object has had this name before. Parsers differ on which one counts. */
  repeated: boolean;
}

/** The members of the objects in valid JSON, `maxDepth` objects deep. Arrays add no depth. */
export function* membersOf(json: string, maxDepth: number): Generator<Member> {
  const seen: Set<string>[] = [];
  let depth = 0;
  let stringStart = 0;
  let stringEnd = 0;

  for (let i = 0; i < json.length; i++) {
    switch (json[i]) {
      case '"':
        stringStart = i;
        stringEnd = i = closingQuote(json, i);
        break;
      case "{":
        if (++depth <= maxDepth) seen[depth] = new Set();
        break;
      case "}":
        depth--;
        break;
      case ":":
        if (depth <= maxDepth) {
          const name: string = JSON.parse(json.slice(stringStart, stringEnd + 1));
          yield { name, repeated: seen[depth]!.has(name) };
          seen[depth]!.add(name);
        }
    }
  }
}

/** Where the string that opens at `opening` ends, in valid JSON. */
export function closingQuote(json: string, opening: number): number {
  let quote = opening;
  let backslashes: number;
  do {
    quote = json.indexOf('"', quote + 1);
    backslashes = 0;
    while (json[quote - backslashes - 1] === "\\") backslashes++;
  } while (backslashes % 2 === 1);
  return quote;
}
