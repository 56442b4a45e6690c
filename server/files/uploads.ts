import pLimit, { type LimitFunction } from "p-limit";
import type { UploadedFile } from "../api/files.ts";
import { Refusal } from "../errors.ts";
import type { Database } from "../store/database/database.ts";
import { storeFile } from "../store/files.ts";
import { MEGABYTE } from "./limits.ts";
import { createReaders } from "./readers.ts";

/** A file on its way in. */
export interface Upload {
  /** Its owner's `seq`. */
  user: number;
  name: string;
  /** Whether any of its owner's models takes images. */
  takesImages: boolean;
  /** Reads its bytes. It is called only once there is room for them. */
  receive(): Promise<Uint8Array>;
  signal: AbortSignal;
}

/** Takes files in. */
export interface Uploads {
  /** Reads a file and stores it, or refuses it with the cause. */
  take(upload: Upload): Promise<UploadedFile>;
  close(): void;
}

/** What an operator decides about files. */
export interface UploadOptions {
  /** How much each user may store. */
  storageBytes: number;
  retentionDays: number | undefined;
}

/** Each upload is whole in memory, so only this many are under way. */
const AT_ONCE = { user: 10, users: 16 };
/** A draft may well wait over a holiday. */
const UNSENT_DAYS = 7;

/** Creates the uploads. A user's files are taken one by one, so that nobody holds every reader. */
export function createUploads(database: Database, options: UploadOptions): Uploads {
  const { storageBytes, retentionDays = Infinity } = options;
  const readers = createReaders(database.clock);
  const queues = new Map<number, { run: LimitFunction; uploads: number }>();

  async function store(upload: Upload): Promise<UploadedFile> {
    const { user, name, takesImages, signal } = upload;
    const bytes = await upload.receive();
    if (bytes.length === 0) throw new Refusal(422, "this file is empty, so it holds no text");
    const { image, text = new Uint8Array(), ...facts } = await readers.read(
      bytes,
      takesImages,
      signal,
    );
    const file = { ...facts, user, name, original: image ?? bytes, text };
    const days = Math.min(UNSENT_DAYS, retentionDays);
    const stored = await storeFile(database, file, { storageBytes, days });
    if (stored) return stored;
    const limit = `${storageBytes / MEGABYTE} MB`;
    throw new Refusal(413, `your ${limit} of storage has no room for this file; delete some files`);
  }

  return {
    async take(upload) {
      const queue = queues.get(upload.user) ?? { run: pLimit(1), uploads: 0 };
      if (queue.uploads >= AT_ONCE.user) {
        throw new Refusal(429, `at most ${AT_ONCE.user} files can be uploaded at once`, 5);
      }
      if (queue.uploads === 0 && queues.size >= AT_ONCE.users) {
        throw new Refusal(503, "the server is busy with other people's files", 5);
      }
      queues.set(upload.user, queue);
      queue.uploads++;
      try {
        return await queue.run(store, upload);
      } finally {
        if (--queue.uploads === 0) queues.delete(upload.user);
      }
    },
    close: readers.close,
  };
}
