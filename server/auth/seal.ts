import { EncryptJWT, jwtDecrypt, type JWTPayload } from "jose";
import { createSigner } from "../../runtime/bytes.ts";

/** The fewest characters of a secret that an operator chooses for sealing. */
export const MIN_SECRET_LENGTH = 32;

/** Encrypts values for one purpose, so that they can be left in the database or in a cookie. */
export interface Seal<Value> {
  close(value: Value): Promise<string>;
  /** Gives `undefined` for what was sealed with another secret, or for another purpose. */
  open(sealed: string): Promise<Value | undefined>;
}

/** Creates a seal whose key comes from `secret` and `purpose`. */
export function createSeal<Value extends object>(secret: string, purpose: string): Seal<Value> {
  const key = async () =>
    Uint8Array.fromHex(await createSigner(secret)(new TextEncoder().encode(purpose)));
  return {
    close: async (value) =>
      new EncryptJWT(value as JWTPayload).setProtectedHeader({ alg: "dir", enc: "A256GCM" })
        .encrypt(await key()),
    open: async (sealed) =>
      jwtDecrypt<Value>(sealed, await key()).then(({ payload }) => payload, () => undefined),
  };
}
