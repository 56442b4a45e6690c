import { assertEquals } from "@std/assert";
import { groupByPeriod } from "../../../server/web/client/sidebar/periods.ts";

Deno.test("conversations are grouped by the reader's own days, then by month", () => {
  const times = [
    new Date(2027, 2, 15, 0, 0),
    new Date(2027, 2, 14, 23, 59),
    new Date(2027, 2, 14, 0, 0),
    new Date(2027, 2, 8),
    new Date(2027, 2, 7),
    new Date(2027, 1, 2),
    new Date(2027, 1, 1),
    new Date(2026, 1, 1),
  ];
  const conversations = times.map((time) => ({ updatedAt: time.toISOString() }));
  const periods = groupByPeriod(conversations, new Date(2027, 2, 15, 9));
  assertEquals(periods.map((period) => period.conversations.length), [1, 2, 1, 1, 2, 1]);
  assertEquals(
    periods.slice(0, 4).map((period) => period.label),
    ["Today", "Yesterday", "Previous 7 days", "Previous 30 days"],
  );
});
