import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import {
  becomes,
  browserTest,
  button,
  choose,
  downloaded,
  field,
  focused,
  link,
  PHONE,
  sees,
  send,
  showsAnswers,
  titles,
} from "../support/browser.ts";
import { startChat } from "../support/chat.ts";
import { says } from "../../demo/stand_ins/model.ts";

browserTest("the user's conversations", startChat, {
  async "move to the top when they go on"({ chat, signedIn }) {
    const user = await chat.signIn();
    const { id } = await user.say("say older");
    await user.say("say newer");
    const page = await signedIn(user, `/c/${id}`);
    await becomes(() => titles(page), ["say newer", "say older"]);
    await send(page, "say again");
    await becomes(() => titles(page), ["say older", "say newer"]);
  },

  async "are renamed, exported and deleted"({ chat, signedIn }) {
    const user = await chat.signIn();
    const { id } = await user.say("say exported");
    const page = await signedIn(user, `/c/${id}`);
    await choose(page, "Conversation options", "Rename");
    await field(page, "Title").fill("<b>Plans</b>");
    await page.keyboard.press("Enter");
    await becomes(() => titles(page), ["<b>Plans</b>"]);
    await sees(page.getByRole("heading", { level: 1 }), "<b>Plans</b>");
    assertEquals(await page.title(), "Conversation · Gatehouse");

    const exportAs = (format) => downloaded(page, "Conversation options", `Export as ${format}`);
    assertStringIncludes(await exportAs("Markdown"), "say exported");
    assertEquals(JSON.parse(await exportAs("JSON")).messages.at(-1).content, "exported");

    await choose(page, "Options for", "Delete");
    await button(page, "Delete").click();
    await sees(page, "No conversations yet");
    await page.waitForURL("/");
    assertEquals(await user.get("/api/conversations"), []);
  },

  async "are searched in any script, and a hit opens at its message"({ chat, signedIn }) {
    const user = await chat.signIn();
    chat.model.reply = () => says("Filler\n\n".repeat(40));
    const { id } = await user.say("First");
    await user.say("明日の会議について", id);
    await user.say("Last", id);
    const page = await signedIn(user);
    await page.keyboard.press("Control+k");
    await page.getByRole("searchbox").and(page.locator(":focus")).fill("nowhere");
    await sees(page, "No message matches");
    await page.getByRole("searchbox").fill("会議");
    await page.locator("mark", { hasText: "会議" }).click();
    const message = page.getByRole("article").filter({ hasText: "明日" });
    await becomes(() =>
      message.evaluate((element) => {
        const { top } = element.getBoundingClientRect();
        return top > 0 && top < innerHeight / 2;
      }), true);
  },

  async "can be managed by keyboard alone"({ chat, signedIn }) {
    const user = await chat.signIn();
    const { id } = await user.say("say keys");
    const page = await signedIn(user, `/c/${id}`);
    await showsAnswers(page, "keys");
    await focused(field(page, "Message"));
    await link(page, "say keys").press("ArrowRight");
    await page.keyboard.press("Enter");
    await focused(page.getByRole("menuitem", { name: "Rename" }));
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await focused(button(page.getByRole("dialog", { name: "Delete conversation?" }), "Cancel"));
    await page.keyboard.press("Escape");
    await focused(button(page, "Options for say keys"));
    await page.getByRole("dialog", { includeHidden: true }).waitFor({ state: "detached" });
    await page.keyboard.press("Control+Shift+O");
    await sees(page, "What are you working on?");
    await focused(field(page, "Message"));
  },

  async "are in a drawer on a phone, where nothing is wider than the screen"({ chat, signedIn }) {
    const user = await chat.signIn();
    const wide = "wide".repeat(60);
    chat.model.reply = () => says(`${wide}\n\n    ${wide}\n\n|${wide}|\n|-|\n|x|`);
    await user.say(wide);
    const page = await signedIn(user, "/", PHONE);
    await button(page, "Show sidebar").tap();
    await page.getByRole("link", { name: "wide" }).tap();
    await page.getByRole("complementary").waitFor({ state: "hidden" });
    await page.getByRole("table").waitFor();
    const fits = (element) => element.scrollWidth <= element.clientWidth;
    assert(await page.getByRole("region", { name: "Messages" }).evaluate(fits));
    assert(await page.locator(".shell").evaluate(fits));
  },

  async "follow the system's theme until one is chosen"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn(), "/", { colorScheme: "dark" });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assertEquals(await background(), "rgb(23, 25, 28)");
    await choose(page, "Account", "Light");
    await page.reload();
    assertEquals(await background(), "rgb(255, 255, 255)");
  },
});
