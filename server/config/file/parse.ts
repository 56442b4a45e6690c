import * as v from "valibot";
import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import type { Environment } from "../../../runtime/environment.ts";
import { SettingError } from "../../../runtime/settings.ts";
import type { FileConfig } from "../config_file.ts";
import { type FileContext, type Path, refuseField } from "./fields.ts";
import { fileSchema, readSections } from "./sections.ts";

/** The library's own messages can quote the file, where a secret may have been put by mistake. */
const SYNTAX_ERRORS: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: "check the indentation, and that each bracket is closed",
  DUPLICATE_KEY: "this field is given twice",
  MISSING_CHAR: "a quote, comma, colon or space is missing",
  MULTIPLE_DOCS: "a second document starts here",
  TAB_AS_INDENT: "indent with spaces, not tabs",
  TAG_RESOLVE_FAILED: "put a value that starts with ! in quotes",
};

/** Parses the text of a configuration file. A `SettingError` names the line and the field at fault. */
export function parseConfigFile(source: string, file: string, env: Environment): FileConfig {
  const lineCounter = new LineCounter();
  const text = source.replace(/\r\n?/g, "\n");
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    stringKeys: true,
  });
  const placeOf = (offset: number) => `${file}, line ${lineCounter.linePos(offset).line}:`;
  const nameOf = (path: Path) => `${placeOf(offsetOf(document, path))} ${spell(path)}`;
  const context: FileContext = { env, file, nameOf };

  // Text that was copied from a web page has these, and YAML takes them for part of a word.
  const noBreakSpace = text.search(/^[ -]*(\w+: *)?\u00a0/m);
  if (noBreakSpace >= 0) {
    throw new SettingError(`${placeOf(noBreakSpace)} replace the no-break space with a plain one`);
  }
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const hint = SYNTAX_ERRORS[error.code] ?? "check the indentation, brackets and quotes";
    throw new SettingError(`${placeOf(error.pos[0])} this is not valid YAML: ${hint}`);
  }
  visit(document, {
    // Valibot leaves these keys out of a record, which would drop a tool's rule without a word.
    Scalar(place, { value, range }) {
      if (place !== "key" || !/^(__proto__|constructor|prototype)$/.test(String(value))) return;
      throw new SettingError(`${placeOf(range![0])} nothing here can be called ${value}`);
    },
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw new SettingError(
        `${placeOf(alias.range![0])} put a value that starts with * in quotes`,
      );
    },
  });
  // An editor can leave the file empty for a moment, and taking that would lift every restriction.
  if (!isMap(document.contents)) {
    refuseField(context, [], "must have providers:, models:, tool_servers: or guard:");
  }

  const parsed = v.safeParse(fileSchema, expand(document, context));
  return parsed.success
    ? readSections(context, parsed.output)
    : refuseIssue(context, parsed.issues);
}

/** The document's values. Only now does the library follow its aliases and merges. */
function expand(document: Document, context: FileContext): unknown {
  try {
    return document.toJS();
  } catch {
    refuseField(context, [], "has a << that is given no mapping, or uses aliases too often");
  }
}

function refuseIssue(context: FileContext, issues: v.BaseIssue<unknown>[]): never {
  // A misspelt field is also a missing one, and the misspelling is the more useful to hear of.
  const { path = [], message } = issues.find(({ expected }) => expected === "never") ?? issues[0]!;
  const keys = path.map(({ key }) => key as string | number);
  // Valibot takes a list for a mapping whose fields are numbers.
  const list = path.findIndex(({ type, input }) => type === "object" && Array.isArray(input));
  if (list >= 0) refuseField(context, keys.slice(0, list), "must be a mapping, without dashes");
  const last = path.at(-1);
  const isBlank = last?.origin === "value" && last.value === null;
  refuseField(context, keys, isBlank ? "has no value" : message);
}

/** Where a field is written, or else the nearest thing that should hold it. */
function offsetOf({ contents }: Document, path: Path): number {
  let node: unknown = contents;
  let offset = contents?.range?.[0] ?? 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    node = isSeq(node) ? node.get(key, true) : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
  }
  return offset;
}

/** A path as `models[0].id`. A key that is no word is hidden: `key:secret` makes one of both. */
function spell(path: Path): string {
  const steps = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${key.replace(/([:=]).+/s, "$1…")}`
  );
  return steps.join("").slice(1) || "the file";
}
