import { sha256 } from "../../runtime/hash.ts";
import { toBase64Url } from "../text.ts";

/** An unguessable text. */
export function randomToken(bytes = 32): string {
  return toBase64Url(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** The SHA-256 of a text. */
export function digest(text: string): string {
  return sha256(text, "base64url");
}
