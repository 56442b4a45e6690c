import { assertEquals, assertStringIncludes } from "@std/assert";
import { fileNameOf, toMarkdown } from "../../../server/conversations/export.ts";
import { downloadHeaders } from "../../../server/http/long_replies.ts";

const text = (text) => ({ kind: "text", text });

async function exported(...messages) {
  const conversation = { title: "Title", model: "model", createdAt: "today" };
  const pieces = await Array.fromAsync(toMarkdown(conversation, messages));
  return pieces.slice(1).join("");
}

Deno.test("an export holds reasoning, tool calls and notices, in order", async () => {
  const masked = { kind: "scan", subject: "answer", verdict: "masked" };
  const parts = [
    { kind: "reasoning", text: "Hm\n\nYes" },
    { kind: "tool_call", tool: "read_file", arguments: "{}" },
    { kind: "tool_result", tool: "read_file", result: "```\nx", failed: false },
    ...[text("Fou"), masked, text("nd:\n```js\nlet"), masked],
  ];
  assertEquals(
    await exported({ role: "assistant", interrupted: true, notice: "Stopped.", parts }),
    [
      "\n## Assistant (interrupted)",
      "> **Reasoning**\n> \n> Hm\n> \n> Yes",
      "**Called read\\_file**\n\n```json\n{}\n```",
      "**Result of read\\_file**\n\n````\n```\nx\n````",
      "Found:\n```js\nlet\n```",
      "> Sensitive data was masked in the answer.",
      "> Stopped.\n",
    ].join("\n\n"),
  );
});

Deno.test("HTML that is left open hides no later message of an export", async () => {
  const parts = [text("<?php\n<!-- a\n<b>\n```\n<script>\n```\n<script>")];
  assertStringIncludes(
    await exported({ role: "user", parts }),
    "\\<?php\n\\<!-- a\n<b>\n```\n<script>\n```\n\\<script>\n",
  );
});

Deno.test("an export is named by its title, in any script", () => {
  const header = (title) =>
    downloadHeaders("text/markdown", `${fileNameOf({ title })}.md`)["content-disposition"];
  assertEquals(header('../a/b: "c"?\r\n'), 'attachment; filename="a b c.md"');
  assertEquals(header("..."), 'attachment; filename="Chat.md"');
  assertEquals(
    header("é's 東"),
    `attachment; filename="_'s _.md"; filename*=UTF-8''%C3%A9%27s%20%E6%9D%B1.md`,
  );
});

Deno.test("a notice says that tools could not be reached only where it names their server", async () => {
  const noticeOf = (part) => exported({ role: "assistant", status: "whole", parts: [part] });
  const kind = "tools_unavailable";
  assertStringIncludes(await noticeOf({ kind }), "Tools could not be used");
  assertStringIncludes(await noticeOf({ kind, server: "wiki" }), "wiki could not be reached");
});
