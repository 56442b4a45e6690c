import type { Finding } from "../finder.ts";
import { continuesWord } from "../rules/span.ts";

/** A shorter value is too common to be hidden wherever it stands. */
const MIN_LENGTH = 4;
/** A shorter value recurs only as a whole word, so that the password "mart" leaves "smart" alone. */
const MIN_LENGTH_WITHIN_WORDS = 10;

/** The memory for values is bounded. Later ones are still found by the rules, wherever those apply. */
const MAX_NODES = 1_000_000;

/** The node of the empty start. No edge leads to it, so it also stands for "none". */
const ROOT = 0;
const PAIRS = 1 << 12;

/** The two characters at `index` as a number below {@link PAIRS}, which other pairs may share. */
function pairAt(text: string, index: number): number {
  return (text.charCodeAt(index) << 6 ^ text.charCodeAt(index + 1)) & PAIRS - 1;
}

/**
 * Finds where masked values recur, in one pass however many there are, with an Aho-Corasick
 * automaton. A node is a start that some values share. There is one for most characters of each
 * value, so nodes are indexes into arrays, and are linked only when a text reaches them.
 */
export class KnownValues {
  #nodes = 1;
  /** Each node's parent, and the character that leads from there to it. */
  #parents = new Int32Array(1);
  #codes = new Int32Array(1);
  /** The children that do not directly follow their parent, by character. */
  readonly #branches = new Map<number, Map<number, number>>();
  readonly #values = new Map<number, { kind: string; length: number }>();

  /** The node of the longest end of each start that is also a start, and of the longest value. */
  #fallbacks = new Int32Array(1);
  #matches = new Int32Array(1);
  /** How many values there were when each node was linked. Any new value may change its links. */
  #linkedWith = new Int32Array(1);

  /** By {@link pairAt}, whether a value may begin so. Most of a text is passed over by this alone. */
  #beginnings: Uint8Array | undefined;

  add(value: string, kind: string): void {
    if (value.length < MIN_LENGTH || this.#nodes + value.length > MAX_NODES) return;
    this.#makeRoom(this.#nodes + value.length);
    (this.#beginnings ??= new Uint8Array(PAIRS))[pairAt(value, 0)] = 1;
    let node = ROOT;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      node = this.#child(node, code) || this.#addChild(node, code);
    }
    if (!this.#values.has(node)) this.#values.set(node, { kind, length: value.length });
  }

  /** Every recurrence. They may overlap. */
  find(text: string): Finding[] {
    const findings: Finding[] = [];
    const beginnings = this.#beginnings;
    if (!beginnings) return findings;
    let node = ROOT;
    for (let end = 1; end <= text.length; end++) {
      while (node === ROOT && end < text.length && !beginnings[pairAt(text, end - 1)]) end++;
      node = this.#step(node, text.charCodeAt(end - 1));
      if (!this.#isLinked(node)) this.#link(node);
      if (this.#matches[node] === ROOT) continue;
      const { kind, length } = this.#values.get(this.#matches[node]!)!;
      const start = end - length;
      const isInWord = continuesWord(text, start) || /[A-Za-z\d]/.test(text.charAt(end));
      if (length >= MIN_LENGTH_WITHIN_WORDS || !isInWord) findings.push({ kind, start, end });
    }
    return findings;
  }

  #child(node: number, code: number): number {
    const next = node + 1;
    if (next < this.#nodes && this.#codes[next] === code && this.#parents[next] === node) {
      return next;
    }
    return this.#branches.get(node)?.get(code) ?? ROOT;
  }

  #addChild(parent: number, code: number): number {
    const node = this.#nodes++;
    this.#parents[node] = parent;
    this.#codes[node] = code;
    if (node !== parent + 1) {
      this.#branches.set(parent, (this.#branches.get(parent) ?? new Map()).set(code, node));
    }
    return node;
  }

  #makeRoom(nodes: number): void {
    if (nodes <= this.#parents.length) return;
    function grown(old: Int32Array): Int32Array<ArrayBuffer> {
      const array = new Int32Array(Math.min(2 * nodes, MAX_NODES));
      array.set(old);
      return array;
    }
    this.#parents = grown(this.#parents);
    this.#codes = grown(this.#codes);
    this.#fallbacks = grown(this.#fallbacks);
    this.#matches = grown(this.#matches);
    this.#linkedWith = grown(this.#linkedWith);
  }

  /** Where a character leads from a node that is linked. */
  #step(from: number, code: number): number {
    for (let node = from;; node = this.#fallbacks[node]!) {
      const child = this.#child(node, code);
      if (child !== ROOT || node === ROOT) return child;
    }
  }

  #isLinked(node: number): boolean {
    return node === ROOT || this.#linkedWith[node] === this.#values.size;
  }

  /** Links a node whose parent is linked, and with it all that it falls back on. */
  #link(first: number): void {
    const chain = [];
    for (let node = first; !this.#isLinked(node); node = this.#fallbacks[node]!) {
      const parent = this.#parents[node]!;
      this.#fallbacks[node] = parent === ROOT
        ? ROOT
        : this.#step(this.#fallbacks[parent]!, this.#codes[node]!);
      chain.push(node);
    }
    for (const node of chain.reverse()) {
      this.#matches[node] = this.#values.has(node) ? node : this.#matches[this.#fallbacks[node]!]!;
      this.#linkedWith[node] = this.#values.size;
    }
  }
}
