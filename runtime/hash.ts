import { hash } from "node:crypto";

/** The SHA-256 of a text. Web Crypto takes ten times as long, as it goes to another thread. */
export function sha256(text: string, encoding: "hex" | "base64url" = "hex"): string {
  return hash("sha256", text, encoding);
}
