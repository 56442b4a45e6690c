import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertAccessible, smallTargets } from "../support/accessibility.ts";
import {
  answered,
  answers,
  becomes,
  browserTest,
  button,
  choose,
  field,
  PHONE,
  questions,
  savedBy,
  sees,
  send,
  startEditing,
} from "../support/browser.ts";
import { pdf, textCell, xlsx } from "../support/documents.ts";
import { attached, png } from "../support/files.ts";
import { ENV_FILE, MASKED_ENV_FILE } from "../support/guard.ts";
import { startChatWithModels } from "../support/models.ts";
import { until } from "../support/process.ts";
import { conversationOf } from "../support/turns.ts";

const MODELS = [
  { id: "small", label: "Small", provider: "default", name: "small", context_tokens: 4_000 },
  { id: "seeing", label: "Seeing", provider: "default", name: "seeing", images: true },
];

const tray = (page) => page.getByRole("group", { name: "Attached files" });
const namesIn = (scope) => scope.locator(".file bdi").allInnerTexts();
const lastPrompt = (chat) => JSON.stringify(chat.model.requests.at(-1).messages);

/** Attaches files, given by their names, with the keyboard. */
async function attach(page, files, scope = page.locator(".composer")) {
  const chooser = page.waitForEvent("filechooser");
  await button(scope, "Attach files").press("Enter");
  const chosen = Object.entries(files)
    .map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) }));
  await (await chooser).setFiles(chosen);
}

/** Drops or pastes a file on the box, beside any `texts` by their types. */
const hand = (page, type, name, texts = {}) =>
  field(page, "Message").evaluate((box, [type, name, texts]) => {
    const data = new DataTransfer();
    data.items.add(new File(["Some text"], name));
    for (const [kind, text] of Object.entries(texts)) data.setData(kind, text);
    const Event = type === "drop" ? DragEvent : ClipboardEvent;
    box.dispatchEvent(
      new Event(type, { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data }),
    );
  }, [type, name, texts]);

const download = (page, name) => savedBy(page, () => button(page, name).click());

browserTest("files", () => startChatWithModels(MODELS), {
  async "stay through a reload, a question, an edit and a retry"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    await attach(page, {
      "lease.pdf": pdf(["Rent is 900"]),
      "costs.xlsx": await xlsx({ Costs: [[textCell("Water is 40")]] }),
    });
    await button(page, "Remove costs.xlsx").waitFor();
    await page.reload();
    await becomes(() => namesIn(tray(page)), ["lease.pdf", "costs.xlsx"]);
    await send(page, "What are rent and water?");
    await answered(page);
    assertMatch(await answers(page).innerText(), /Rent is 900.*Water is 40/s);
    assertEquals([await namesIn(questions(page)), await tray(page).count()], [[
      "lease.pdf",
      "costs.xlsx",
    ], 0]);

    await startEditing(page, "What are", "And power?");
    await button(page, "Remove lease.pdf").press("Enter");
    await attach(page, { "power.txt": "Power is 70" }, page.locator(".editor"));
    await button(page, "Remove power.txt").waitFor();
    assertEquals(await page.locator(".dock .notice").allInnerTexts(), []);
    await assertAccessible(page);
    await button(page, "Send edit").click();
    await sees(answers(page), "Power is 70");
    await answered(page);
    chat.model.requests.length = 0;
    await button(answers(page), "Retry").click();
    await until(() => chat.model.requests.length > 0);
    assertMatch(lastPrompt(chat), /^(?!.*Rent).*Water is 40.*Power is 70/);
    assertEquals(await download(page, "power.txt"), "Power is 70");
  },

  async "come by drop and by paste, and can be sent without a word"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    await hand(page, "drop", "a.txt");
    await hand(page, "paste", "cells.png", { "text/plain": "1", "text/html": "<td>1</td>" });
    await hand(page, "paste", "b.txt");
    await button(page, "Remove b.txt").waitFor();
    await button(page, "Send").click();
    await sees(questions(page), "a.txt, b.txt");
    await answered(page);
  },

  async "say before sending what will be hidden, cut or refused"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn(), "/", PHONE);
    await field(page, "Message").fill("Look");
    await attach(page, {
      ".env": ENV_FILE,
      "long.log": "A line of the log\n".repeat(2_000),
      "scan.pdf": pdf([""]),
    });
    await sees(tray(page), "Will be hidden from the model: secret (2)");
    await sees(tray(page), "This PDF holds no text");
    await sees(tray(page), "Too long");
    const [, promised] = /Too long for Small: about the first (\d+)%/.exec(
      await tray(page).innerText(),
    );
    assert(await button(page, "Send").isDisabled());
    assertEquals(await smallTargets(page), []);
    await assertAccessible(page);
    await button(page, "Remove scan.pdf").click();
    await button(page, "Send").click();
    await answered(page);
    const [, read] = /only the first (\d+)% of “long.log”/.exec(await answers(page).innerText());
    assert(Math.abs(read - promised) <= 1, `${promised}% was promised, and ${read}% read`);
    await sees(questions(page), "Sensitive values were hidden from the model.");
    await assertAccessible(page);
  },

  async "wait for a model that takes images"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    await attach(page, { "shot.png": png() });
    await sees(tray(page), "Small takes no images");
    assert(await button(page, "Send").isDisabled());
    await page.getByRole("combobox", { name: "Model" }).selectOption("Seeing");
    await send(page, "Look");
    await answered(page);
    assertMatch(lastPrompt(chat), /data:image\/png/);
    await becomes(() => questions(page).locator("img").evaluate((image) => image.naturalWidth), 2);
  },

  async "get through a bad connection, and can be cancelled"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await page.route("**/api/files?*", (route) => route.abort());
    await attach(page, { "a.txt": "First", "b.txt": "Second" });
    await sees(tray(page), "The server cannot be reached. Trying again…");
    await page.getByRole("progressbar", { name: "Uploading b.txt" }).waitFor();
    await button(page, "Cancel b.txt").click();
    await page.unrouteAll();
    await button(page, "Remove a.txt").waitFor();
    assertEquals((await user.get("/api/files")).count, 1);

    await page.route(
      "**/turns",
      (route) => route.fulfill({ status: 429, json: { error: "wait" } }),
    );
    await send(page, "Read");
    await sees(page, "Not sent. Wait.");
    assertEquals(await namesIn(tray(page)), ["a.txt"]);
    await page.route("**/turns", (route) => route.abort());
    await send(page, "Read");
    await page.reload();
    await becomes(() => namesIn(questions(page)), ["a.txt"]);
    await page.unrouteAll();
    await sees(answers(page), "First");
  },

  async "are sent again when a network's sign-in page answers"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    const portal = { status: 200, contentType: "text/html", body: "<h1>Accept our terms</h1>" };
    await page.route("**/api/files?*", (route) => route.fulfill(portal), { times: 1 });
    await attach(page, { "a.txt": "First" });
    await send(page, "Read");
    await sees(answers(page), "First");
  },

  async "are listed and deleted in the account menu"({ chat, signedIn }) {
    const user = await chat.signIn();
    await attached(user, "old.txt", "x".repeat(10_240));
    const page = await signedIn(user);
    await choose(page, /^Account/, "Files");
    await sees(page, "10 KB of 500 MB used.");
    await assertAccessible(page);
    await button(page, "Delete old.txt").press("Enter");
    await button(page, "Delete").press("Enter");
    await sees(page, "0 B of 500 MB used.");
  },

  async "reach an administrator as masked text"({ chat, signedIn }) {
    const user = await chat.signIn();
    const conversation = conversationOf(user);
    await conversation.turn({
      text: "Read",
      files: [(await attached(user, "a.env", ENV_FILE)).id],
    });
    const page = await signedIn(chat.admin, `/admin/conversations/${conversation.id}`);
    assertEquals(await download(page, "a.env"), `a.env\n${MASKED_ENV_FILE}`);
    await assertAccessible(page);
  },
});
