import { assert, assertEquals } from "@std/assert";
import { withKey } from "../support/keys.ts";
import { ROOT } from "../support/process.ts";
import { asking } from "../support/tools.ts";
import { conversationOf } from "../support/turns.ts";
import { startStack } from "./stack.ts";

/** The labels that Prometheus gives every series of a target. */
const TARGET_LABELS = ["job", "instance"];

const scrape = async ({ metricsUrl }) => await (await fetch(metricsUrl)).text();
const wordsIn = (text, pattern) => [...text.matchAll(pattern)].map(([, word]) => word);

Deno.test("metrics", async (t) => {
  await using stack = await startStack({ METRICS_PORT: "0" });
  const { chat, gateway } = stack;
  const user = await chat.signIn();
  await conversationOf(user).turn(asking(["find"], ["fail"]));
  await (await withKey(user, chat.url)).ask();
  await chat.reconfigure([]);
  gateway.signal("SIGHUP");
  await gateway.logged("reloaded");
  const served = await scrape(chat.server) + await scrape(gateway);
  const lines = served.split("\n").filter((line) => /^\w/.test(line));

  await t.step("each step is timed by model, and a call to /v1 counts as a turn", () => {
    const expected = [
      'chat_turn_seconds_count{model="stand-in",outcome="done"} 2',
      'chat_first_token_seconds_count{model="stand-in"} 3',
      'chat_scan_seconds_count{model="stand-in",source="guard",subject="prompt"} 2',
      'chat_scan_seconds_count{model="stand-in",source="scanner",subject="prompt"} 2',
      'chat_tool_seconds_count{model="stand-in",server="default",outcome="done"} 1',
      'chat_tool_seconds_count{model="stand-in",server="default",outcome="failed"} 1',
      'gateway_call_seconds_count{route="ws-1/chat",method="tools/call"} 2',
      'chat_turns_total{outcome="done"} 2',
      'chat_scans_total{subject="prompt",verdict="allowed"} 2',
      'chat_tokens_total{kind="prompt"} 29',
      "chat_turns_running 0",
    ];
    assertEquals(expected.filter((line) => !lines.includes(line)), []);
  });

  await t.step("the dashboard asks only for metrics and labels that are served", () => {
    const { panels, templating } = JSON.parse(Deno.readTextFileSync(`${ROOT}deploy/grafana.json`));
    const targets = panels.flatMap(({ targets = [] }) => targets);
    const variables = templating.list.filter(({ type }) => type === "query")
      .map(({ query }) => /^label_values\((.+), (\w+)\)$/.exec(query))
      .map(([, expr, label]) => ({ expr, legendFormat: `{{${label}}}` }));
    assert(targets.length > 0 && variables.length > 0);

    for (const { expr, legendFormat } of [...targets, ...variables]) {
      const names = wordsIn(expr, /\b([a-z]+_[a-z_]+)\{/g);
      const labels = [
        ...wordsIn(expr, /(\w+)[=!]~?=?"/g),
        ...wordsIn(expr, /by \((.+?)\)/g).flatMap((list) => list.split(", ")),
        ...wordsIn(legendFormat, /\{\{(\w+)\}\}/g),
      ].filter((label) => !TARGET_LABELS.includes(label));
      assert(names.length > 0, `${expr} selects no metric`);
      for (const name of names) {
        const line = lines.find((line) => line.split(/[{ ]/)[0] === name);
        assert(line, `${name} is not served`);
        const has = wordsIn(line, /(\w+)="/g);
        assertEquals([name, labels.filter((label) => !has.includes(label))], [name, []]);
      }
    }
  });

  await t.step("the manual names every metric", () => {
    const manual = Deno.readTextFileSync(`${ROOT}docs/monitoring.md`);
    const names = wordsIn(served, /^# TYPE (\w+)/gm);
    assertEquals(names.filter((name) => !manual.includes(`\`${name}\``)), []);
  });
});
