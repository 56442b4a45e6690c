import { LRUCache } from "lru-cache";
import { createSigner } from "../../runtime/bytes.ts";

/** The header that names a session, in the revisions before 2026. */
export const SESSION_HEADER = "mcp-session-id";

const SEALED_ID = /^(.+)\.[\da-f]{64}$/;
/** The total length of the ids that are remembered as genuine, with their owners: about 25,000. */
const MAX_CACHED_LENGTH = 4 * 1024 * 1024;

/** Who a session belongs to. */
export interface SessionOwner {
  route: string;
  subject: string;
}

/** Ties a tool server's session ids to their owners, by a MAC that travels in the id. */
export interface SessionSeal {
  /** The id to give to the caller. */
  seal(id: string, owner: SessionOwner): Promise<string>;
  /** The tool server's own id, or `undefined` when `sealed` was not given to this owner. */
  open(sealed: string, owner: SessionOwner): Promise<string | undefined>;
}

/** Creates a seal. Gateways that share `secret` accept each other's ids. */
export function createSessionSeal(secret: string): SessionSeal {
  const encoder = new TextEncoder();
  const sign = createSigner(secret);
  // Verified ids are cached, so that a session's later requests need no MAC computed.
  const opened = new LRUCache<string, string>({
    maxSize: MAX_CACHED_LENGTH,
    sizeCalculation: (_id, binding) => binding.length,
  });

  async function seal(id: string, owner: SessionOwner): Promise<string> {
    return `${id}.${await sign(encoder.encode(bind(id, owner)))}`;
  }

  async function open(sealed: string, owner: SessionOwner): Promise<string | undefined> {
    const binding = bind(sealed, owner);
    const known = opened.get(binding);
    if (known) return known;

    const id = SEALED_ID.exec(sealed)?.[1];
    if (!id || !isSameInConstantTime(sealed, await seal(id, owner))) return undefined;
    opened.set(binding, id);
    return id;
  }

  return { seal, open };
}

/** Compares two texts, and does not tell by its duration how much of them agrees. */
function isSameInConstantTime(a: string, b: string): boolean {
  let difference = a.length ^ b.length;
  for (let i = 0; i < a.length; i++) difference |= a.charCodeAt(i) ^ b.charCodeAt(i);
  return difference === 0;
}

/** The text that the MAC covers. Line breaks divide it, as no route name or id can hold one. */
function bind(id: string, { route, subject }: SessionOwner): string {
  return `${route}\n${id}\n${subject}`;
}
