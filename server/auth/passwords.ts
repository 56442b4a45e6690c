import { toBase64Url } from "../text.ts";
import { digest, randomToken } from "./tokens.ts";

const ROUNDS = 600_000;

/** Takes as long to check as a real hash, and matches no password. */
export const DECOY_HASH: string = `pbkdf2-sha256$${ROUNDS}$decoy$`;

/** Hashes a password into `pbkdf2-sha256$rounds$salt$key`. */
export function hashPassword(password: string): Promise<string> {
  return derive(password, ROUNDS, randomToken(16));
}

/** Whether `password` is the one behind `hash`. */
export async function verifyPassword(password: string, hash: string): Promise<boolean> {
  const [, rounds, salt = ""] = hash.split("$");
  // Comparing digests shows nothing, by its timing, of the values themselves.
  return digest(await derive(password, Number(rounds), salt)) === digest(hash);
}

async function derive(password: string, iterations: number, salt: string): Promise<string> {
  const encoder = new TextEncoder();
  // Keyboards differ in how they compose the same accented letter.
  const secret = encoder.encode(password.normalize("NFKC"));
  const material = await crypto.subtle.importKey("raw", secret, "PBKDF2", false, ["deriveBits"]);
  const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: encoder.encode(salt), iterations };
  const key = await crypto.subtle.deriveBits(algorithm, material, 256);
  return ["pbkdf2-sha256", iterations, salt, toBase64Url(key)].join("$");
}
