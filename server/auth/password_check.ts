import pLimit from "p-limit";
import type { Clock } from "../../runtime/clock.ts";
import type { Database } from "../store/database/database.ts";
import {
  type Bucket,
  CLOCK_TOLERANCE_MS,
  countFailure,
  forgetFailures,
  lockedForMs,
} from "../store/login_failures.ts";
import type { Grant } from "../store/logins.ts";
import { findCredentials } from "../store/users.ts";
import { foldName } from "../text.ts";
import { DECOY_HASH, verifyPassword } from "./passwords.ts";
import { digest, randomToken } from "./tokens.ts";

/** A try at a password, and where it comes from. */
export interface Attempt {
  username: string;
  password: string;
  /** The caller's network address. */
  address: string;
  /** What an earlier login left in this browser. */
  deviceToken: string | undefined;
}

/** A right password gives a grant, and a token that marks the browser as known. */
export type Outcome =
  | { grant: Grant; deviceToken: string }
  /** Why not, for the log alone. It never holds the name that was typed, which may be a password. */
  | { reason: string; userId: string | undefined; retryAfterSeconds?: number };

/** Checks a password. */
export type PasswordCheck = (attempt: Attempt) => Promise<Outcome>;

const FAILURES_PER_NAME = 10;
const FAILURES_PER_ADDRESS = 100;
const MAX_WAITING = 500;

/**
 * Creates the throttled check. Failures count against their source and never against the name
 * alone, so a stranger can lock out only their own address, and not even that for a known browser.
 */
export function createPasswordCheck(database: Database): PasswordCheck {
  // Hashing is slow on purpose, so half the cores are left to the streams.
  const queue = pLimit(Math.max(1, Math.floor(navigator.hardwareConcurrency / 2)));
  const wasSetBack = watchClock(database.clock);

  return async (attempt) => {
    // Lock-outs that are over would return, as the clock passes through their time once more.
    if (wasSetBack()) await forgetFailures(database);
    const credentials = await findCredentials(database, attempt.username);
    const userId = credentials?.id;
    const passwordHash = credentials?.passwordHash ?? DECOY_HASH;
    const buckets = bucketsOf(attempt, credentials?.passwordHash ?? randomToken());

    async function refuseIfLocked(): Promise<Outcome | undefined> {
      const retryAfterSeconds = Math.ceil(await lockedForMs(database, buckets) / 1000);
      if (retryAfterSeconds > 0) {
        return { reason: "too many failed logins", userId, retryAfterSeconds };
      }
    }

    async function verify(): Promise<Outcome> {
      const isRight = await verifyPassword(attempt.password, passwordHash);
      if (isRight && credentials && !credentials.disabled) {
        const deviceToken = signDevice(randomToken(12), passwordHash);
        return { grant: { userId: credentials.id, passwordHash }, deviceToken };
      }
      await countFailure(database, buckets);
      if (!credentials) return { reason: "no local account has that name", userId };
      return { reason: isRight ? "the account is disabled" : "the password is wrong", userId };
    }

    const locked = await refuseIfLocked();
    if (locked) return locked;
    if (queue.pendingCount >= MAX_WAITING) {
      return { reason: "too many logins at once", userId, retryAfterSeconds: 10 };
    }
    // The lock is looked at again, because the guesses ahead in the queue are counted by then.
    return queue(async () => await refuseIfLocked() ?? verify());
  };
}

/** Gives a function that says whether the clock was set back since it was last called. */
function watchClock(clock: Clock): () => boolean {
  let origin = clock.now() - clock.elapsed();
  return () => {
    const before = origin;
    origin = clock.now() - clock.elapsed();
    return origin < before - CLOCK_TOLERANCE_MS;
  };
}

function bucketsOf(attempt: Attempt, passwordHash: string): Bucket[] {
  const { username, address, deviceToken = "" } = attempt;
  const [device = ""] = deviceToken.split(".");
  if (digest(deviceToken) === digest(signDevice(device, passwordHash))) {
    return [{ key: `device ${device}`, limit: FAILURES_PER_NAME }];
  }
  const network = networkOf(address);
  return [
    // Hashed, because people type passwords into the name field.
    { key: digest(`${network} ${foldName(username)}`), limit: FAILURES_PER_NAME },
    { key: digest(network), limit: FAILURES_PER_ADDRESS },
  ];
}

/** The password's hash is the key: secret, known to every replica, and new with each password. */
function signDevice(device: string, passwordHash: string): string {
  return `${device}.${digest(`${passwordHash} ${digest(device)}`)}`;
}

/** An IPv4 address, or the /64 of an IPv6 one, all of which one household has. */
export function networkOf(address: string): string {
  const ipv4 = /^(?:::ffff:)?(\d+\.\d+\.\d+\.\d+)(?::\d+)?$/i.exec(address)?.[1];
  const ipv6 = URL.parse(`http://${address.startsWith("[") ? address : `[${address}]`}`)?.hostname;
  if (ipv4 || !ipv6) return ipv4 ?? address;
  const [head = [], tail = []] = ipv6.slice(1, -1).split("::").map((part) =>
    part.match(/\w+/g) ?? []
  );
  const zeros = Array<string>(8 - head.length - tail.length).fill("0");
  return [...head, ...zeros, ...tail].slice(0, 4).join(":");
}
