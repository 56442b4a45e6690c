import { assertEquals } from "@std/assert";
import { systemClock } from "../../../runtime/clock.ts";
import { delay } from "../../../runtime/timing.ts";
import { createEventStreams } from "../../../server/http/event_streams.ts";
import { EventQueue } from "../../../server/http/feeds.ts";

/**
 * Has the next write to a stream cancel it. Deno's server does that when the reader has just left,
 * which a real socket brings about only once in a hundred tries.
 */
function cancelWithNextWrite(reader) {
  const { prototype } = ReadableStreamDefaultController;
  const { enqueue } = prototype;
  prototype.enqueue = function (chunk) {
    prototype.enqueue = enqueue;
    this.enqueue(chunk);
    reader.cancel();
  };
}

for (const ending of ["its feed ends", "its login ends"]) {
  Deno.test(`a reader may leave a stream at the moment that ${ending}`, async () => {
    const watchers = new Set();
    const logins = { watch: (_, onEnd) => (watchers.add(onEnd), () => watchers.delete(onEnd)) };
    const streams = createEventStreams(logins, 1, systemClock);
    const feed = new EventQueue("cut off");
    const reader = streams.send(feed, { user: 1 }).body.getReader();
    await reader.read();

    const last = reader.read();
    cancelWithNextWrite(reader);
    if (ending === "its feed ends") feed.end("[DONE]");
    else for (const onEnd of watchers) onEnd();
    await last;
    await delay(0);

    assertEquals(watchers.size, 0);
    streams.checkRoom({ user: 1 });
    streams.close();
  });
}
