import { matchesOf } from "../rules/span.ts";
import { LinkWatch } from "./links.ts";
import { PLACEHOLDER, PLACEHOLDER_IN_JSON, unescaped } from "./placeholders.ts";

/**
 * What a text is, which decides how a value goes into it. In `markdown`, a placeholder stays where
 * its value could become part of a link. In `json`, values are escaped for a string. In `text`,
 * every value goes in as it is.
 */
export type RestoreFormat = "markdown" | "json" | "text";

/** Puts values back into a text that comes in pieces, however it is split. */
export interface Restorer {
  /** Takes a piece, and gives all that is ready. Only what may become a placeholder is held back. */
  push(piece: string): string;
  /** Ends the text, and gives what was held back. */
  flush(): string;
}

/** The placeholders that may be restored, with their values. */
export class Issued {
  readonly #values = new Map<string, string>();
  /** Each placeholder up to its number, such as `[SECRET_`. */
  readonly #openings = new Set<string>();

  get size(): number {
    return this.#values.size;
  }

  add(placeholder: string, value: string): void {
    this.#values.set(placeholder, value);
    this.#openings.add(placeholder.slice(0, placeholder.lastIndexOf("_") + 1));
  }

  lookUp(placeholder: string): string | undefined {
    return this.#values.get(placeholder);
  }

  /** Whether some placeholder could begin with `start`. */
  mayBegin(start: string): boolean {
    const words = start.replace(/(?<=_)\d+$/, "");
    return [...this.#openings].some((opening) => opening.startsWith(words));
  }

  /** Restores a whole text. */
  restore(text: string, format: RestoreFormat): string {
    const restorer = createRestorer(this, format);
    return restorer.push(text) + restorer.flush();
  }
}

/** One text gets this many characters of values, so that repeating a placeholder cannot blow it up. */
const MAX_RESTORED_LENGTH = 1_000_000;

/** The end of a text that may be the start of a placeholder, with its escapes. */
const FORMING = /\\{0,2}\[[A-Z\d_\\]{0,110}$|\\{1,2}$/;

/** Creates a restorer for one text. */
export function createRestorer(issued: Issued, format: RestoreFormat): Restorer {
  const pattern = format === "json" ? PLACEHOLDER_IN_JSON : PLACEHOLDER;
  const links = format === "markdown" ? new LinkWatch() : undefined;
  let held = "";
  let room = MAX_RESTORED_LENGTH;

  function show(text: string): string {
    links?.add(text);
    return text;
  }

  function restore(text: string): string {
    let restored = "";
    let from = 0;
    for (const { 0: written, index } of matchesOf(pattern, text)) {
      const value = issued.lookUp(unescaped(written));
      if (value === undefined || value.length > room) continue;
      room -= value.length;
      restored += show(text.slice(from, index));
      if (links?.inAddress) restored += show(written);
      else restored += show(format === "json" ? JSON.stringify(value).slice(1, -1) : value);
      from = index + written.length;
    }
    return restored + show(text.slice(from));
  }

  return {
    push(piece) {
      if (!held && !piece.includes("[") && !piece.includes("\\")) return show(piece);
      const text = held + piece;
      const forming = FORMING.exec(text)?.[0] ?? "";
      // Backslashes at the end may lead the next placeholder, even if these words start none.
      held = issued.mayBegin(unescaped(forming)) ? forming : /\\{0,2}$/.exec(forming)![0];
      return restore(text.slice(0, text.length - held.length));
    },
    flush() {
      const rest = held;
      held = "";
      return show(rest);
    },
  };
}
