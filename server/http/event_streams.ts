import type { Clock } from "../../runtime/clock.ts";
import type { LoginWatch } from "../auth/login_watch.ts";
import { Refusal } from "../errors.ts";
import type { Caller } from "../store/logins.ts";
import type { OwnersLog } from "../turns/owners_log.ts";
import { type Feed, feedOf } from "./feeds.ts";
import type { Framing } from "./frames.ts";

/** Sends turns' logs, and other feeds, as server-sent events. */
export interface EventStreams {
  /** Refuses a user who has too many streams open in this process. */
  checkRoom(caller: Caller): void;
  open(log: OwnersLog, caller: Caller, options: StreamOptions): Response;
  /** `onHangUp` is called if the reader leaves before the end. */
  send(feed: Feed, caller: Caller, onHangUp?: () => void): Response;
  close(): void;
}

/** How one reader is sent a log. */
export interface StreamOptions {
  framing: Framing;
  /** The position up to which a reader who comes back has the log. Default: they get all of it. */
  after?: number | undefined;
  /** Called if the reader leaves before the end. */
  onHangUp?: (() => void) | undefined;
}

interface Stream {
  flush(): void;
  tend(now: number): void;
}

/** A quiet stream gets a comment this often, well before proxies would close it. */
const HEARTBEAT_MS = 5_000;
const TEND_INTERVAL_MS = 1_000;
/** A reader that takes nothing for this long has gone, whatever its socket says. */
const STALLED_READER_MS = 60_000;

/** A reader that is far behind gets about this much at a time, as it stays in memory until read. */
const WRITE_LENGTH = 16_384;

const COMMENT = ":\n\n";
const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** Creates the sender of this process's streams. */
export function createEventStreams(
  logins: LoginWatch,
  maxPerUser: number,
  clock: Clock,
): EventStreams {
  const encoder = new TextEncoder();
  const open = new Set<Stream>();
  const openByUser = new Map<number, number>();
  const due = new Set<Stream>();
  let cancelTending = clock.after(TEND_INTERVAL_MS, tendAll);

  function tendAll(): void {
    cancelTending = clock.after(TEND_INTERVAL_MS, tendAll);
    const now = clock.elapsed();
    for (const stream of open) stream.tend(now);
  }

  /** Waits a microtask, so that the changes which one step makes to a feed share a write. */
  function flushSoon(stream: Stream): void {
    if (due.size === 0) queueMicrotask(flushDue);
    due.add(stream);
  }

  function flushDue(): void {
    for (const stream of due) stream.flush();
    due.clear();
  }

  function count(user: number, change: number): void {
    const streams = (openByUser.get(user) ?? 0) + change;
    if (streams > 0) openByUser.set(user, streams);
    else openByUser.delete(user);
  }

  function respond(feed: Feed, caller: Caller, onHangUp?: () => void): Response {
    let controller: ReadableStreamDefaultController<Uint8Array>;
    let sentAt = 0;
    let waitsForReader = false;
    let isCancelled = false;

    const stream: Stream = {
      flush() {
        if (!open.has(stream)) return;
        // Nothing is queued for a reader that is behind: it gets what it missed when it asks.
        waitsForReader = controller.desiredSize! <= 0;
        if (waitsForReader) return;
        const frames = feed.take(WRITE_LENGTH);
        waitsForReader = feed.hasMore();
        if (waitsForReader || !feed.isComplete()) return send(frames);
        release();
        closeWith(frames);
      },
      tend(now) {
        if (controller.desiredSize! > 0 && now - sentAt >= HEARTBEAT_MS) send(COMMENT);
        else if (now - sentAt >= STALLED_READER_MS) cutOff();
      },
    };
    const unwatch = logins.watch(caller, cutOff);
    const onChange = () => flushSoon(stream);

    function send(frames: string): void {
      if (!frames) return;
      sentAt = clock.elapsed();
      controller.enqueue(encoder.encode(frames));
    }

    function closeWith(frames: string): void {
      send(frames);
      // Deno cancels a stream in the middle of a write, if that shows that the reader has left.
      if (!isCancelled) controller.close();
    }

    function release(): boolean {
      if (!open.delete(stream)) return false;
      feed.listeners.delete(onChange);
      count(caller.user, -1);
      unwatch();
      return true;
    }

    function cutOff(): void {
      if (!release()) return;
      closeWith(feed.parting);
      onHangUp?.();
    }

    const body = new ReadableStream<Uint8Array>({
      start(given) {
        controller = given;
        open.add(stream);
        count(caller.user, 1);
        feed.listeners.add(onChange);
        // Something is always sent at once, because Bun holds the headers back until then.
        send(feed.opening || COMMENT);
        stream.flush();
      },
      pull: () => void (waitsForReader && stream.flush()),
      cancel() {
        isCancelled = true;
        if (release()) onHangUp?.();
      },
    });
    return new Response(body, { headers: HEADERS });
  }

  return {
    checkRoom({ user }) {
      if ((openByUser.get(user) ?? 0) < maxPerUser) return;
      throw new Refusal(429, `at most ${maxPerUser} streams can be open at once`, 5);
    },
    open: (log, caller, { framing, after, onHangUp }) =>
      respond(feedOf(log, framing, after), caller, onHangUp),
    send: respond,
    close: () => cancelTending(),
  };
}
