// Compares a server on format_1.db with the replies that the release of format 1 gave.
import { assertEquals } from "@std/assert";
import { PASSWORD } from "../../support/chat.ts";
import { createClient } from "../../support/client.ts";
import recorded from "./format_1.json" with { type: "json" };

export const FORMAT_1 = new URL("format_1.db", import.meta.url);
export const { ids } = recorded;
// The one intended difference: administrators get no title whose question was masked or withheld.
const NEW_TITLES = {
  [ids.masked]: "Mine is XXXXXXXXXXXXXXXXXXX",
  [ids.held]: "[Message not scanned]",
  [ids.unscanned]: "[Message not scanned]",
};
const retitle = (_, item) =>
  item?.title && item.id in NEW_TITLES ? { ...item, title: NEW_TITLES[item.id] } : item;
const replies = {
  ann: recorded.replies.ann,
  admin: JSON.parse(JSON.stringify(recorded.replies.admin), retitle),
};

/** A client for each of the database's users, signed in at `url`. */
export async function signInAll(url) {
  const clients = {};
  for (const name of ["admin", "ann", "bob"]) {
    clients[name] = createClient(url);
    await clients[name].logIn(name, PASSWORD);
  }
  return clients;
}

/** Format 1 showed administrators a masked question as it was typed. They now get the masked copy. */
function withMaskedCopy(reply) {
  return JSON.parse(JSON.stringify(reply).replace("5500 0000 0000 0004", "X".repeat(19)));
}

export async function assertRepliesAsBefore(clients) {
  for (const [who, byPath] of Object.entries(replies)) {
    // Reading adds to the record of readings, so that is compared first.
    const paths = Object.keys(byPath).sort((a, b) => b.endsWith("/reads") - a.endsWith("/reads"));
    for (const path of paths) {
      const { status, body } = await clients[who].call("GET", path);
      const before = who === "admin" ? withMaskedCopy(byPath[path]) : byPath[path];
      if (status === 200 && path.includes("/export")) assertHoldsExport(body, before.body);
      else assertEquals({ path, status, body }, { path, ...before });
    }
  }
}

/** An export has gained tool calls, notices and answers without text, and has lost nothing. */
function assertHoldsExport(now, before) {
  if (typeof before === "string") {
    const missing = before.split(/\n+/);
    for (const line of now.split(/\n+/)) {
      if (line.replace(/^> /, "") === missing[0]) missing.shift();
    }
    return assertEquals(missing, []);
  }
  const messages = now.messages.filter(({ content }) => content)
    .map(({ status: _status, notice: _notice, parts: _parts, ...message }) => message);
  assertEquals({ ...now, messages }, before);
}
