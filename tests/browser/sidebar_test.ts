import { assert, assertEquals } from "@std/assert";
import {
  becomes,
  browserTest,
  button,
  choose,
  field,
  focused,
  link,
  PHONE,
  sees,
  send,
  showsAnswers,
  showsQuestions,
  titles,
} from "../support/browser.ts";
import { startChat } from "../support/chat.ts";
import { addConversations } from "../support/history.ts";
import { says } from "../../demo/stand_ins/model.ts";

const list = (page) => page.getByRole("navigation", { name: "Conversations" });
const hitTitles = (page) => page.locator(".hit b").allTextContents();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function rename(page, menu, title) {
  await choose(page, menu, "Rename");
  await field(page, "Title").fill(title);
  await page.keyboard.press("Enter");
}

/** What is marked in the conversation, and whether the first of it is in view. */
const marks = (page) =>
  page.evaluate(() => {
    const ranges = [...CSS.highlights.get("match") ?? []];
    const { top, bottom } = ranges[0]?.getBoundingClientRect() ?? {};
    const frame = document.querySelector(".scroller")?.getBoundingClientRect();
    return [ranges.map(String), top >= frame?.top && bottom <= frame.bottom];
  });

browserTest("the sidebar", startChat, {
  async "loads a page at a time, and renders only the rows near its view"({ chat, signedIn }) {
    const user = await chat.signIn();
    await addConversations(chat, user.me.username, 1000);
    const page = await signedIn(user);
    await link(page, "Topic 1").waitFor();
    const pagesLoaded = () =>
      page.evaluate(() =>
        performance.getEntriesByType("resource").filter(({ name }) => /limit=/.test(name)).length
      );
    await becomes(pagesLoaded, 1);
    await becomes(async () => {
      await list(page).evaluate((list) => list.scrollTop = list.scrollHeight);
      return (await titles(page)).at(-1);
    }, "Topic 1000");
    await link(page, "Topic 999").click({ trial: true });
    assert((await titles(page)).length < 100);
    assertEquals(await pagesLoaded(), 5);
  },

  async "is one tab stop, with arrows, and keeps the focus"({ chat, signedIn }) {
    const user = await chat.signIn();
    await addConversations(chat, user.me.username, 150);
    const page = await signedIn(user);
    await link(page, "Topic 1").waitFor();
    await page.getByRole("searchbox").press("Tab");
    await focused(link(page, "Topic 1"));
    await press(page, "Tab");
    await focused(page.getByRole("button", { name: "Account" }));
    await press(page, "Shift+Tab", "End", "ArrowUp");
    await focused(link(page, "Topic 149"));
    await press(page, "Home", "ArrowDown", "ArrowRight", "Enter");
    await focused(page.getByRole("menuitem", { name: "Rename" }));
    await press(page, "Enter");
    await field(page, "Title").fill("Second");
    await press(page, "Enter");
    await focused(button(page, "Options for Second"));
    await choose(page, "Options for Second", "Delete");
    await button(page, "Delete").press("Enter");
    await focused(link(page, "Topic 3"));
    await press(page, "ArrowUp", "ArrowUp");
    await focused(page.getByRole("searchbox"));
  },

  async "follows other tabs, also in search results"({ chat, signedIn }) {
    const user = await chat.signIn();
    await user.say("say plum one");
    const { id } = await user.say("say plum two");
    const page = await signedIn(user, `/c/${id}`);
    await showsAnswers(page, "plum two");
    const other = await page.context().newPage();
    await other.goto("/");
    await send(other, "say pear");
    await becomes(() => titles(page), ["say pear", "say plum two", "say plum one"]);
    await page.getByRole("searchbox").fill("say plum");
    await becomes(() => hitTitles(page), ["say plum two", "say plum one"]);

    await link(other, "say plum one").hover();
    await rename(other, "Options for say plum one", "Fruit");
    await becomes(() => hitTitles(page), ["say plum two", "Fruit"]);
    await link(other, "say plum two").hover();
    await choose(other, "Options for say plum two", "Delete");
    await button(other, "Delete").click();
    await becomes(() => hitTitles(page), ["Fruit"]);
    await sees(page, "No such conversation");
    await page.getByRole("searchbox").fill("");
    await becomes(() => titles(page), ["say pear", "Fruit"]);
  },

  async "follows other devices when its tab is shown again"({ chat, signedIn }) {
    const user = await chat.signIn();
    const [kept, gone] = [await user.say("say kept"), await user.say("say gone")];
    const page = await signedIn(user);
    await becomes(() => titles(page), ["say gone", "say kept"]);
    await user.call("DELETE", `/api/conversations/${gone.id}`);
    await user.call("PATCH", `/api/conversations/${kept.id}`, { title: "Kept" });
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await becomes(() => titles(page), ["Kept"]);
  },

  async "opens a hit at its match, in an answer or a folded question"({ chat, signedIn }) {
    const user = await chat.signIn();
    const filler = "Filler\n\n".repeat(400);
    chat.model.reply = () => says(`${filler}The **Café** Noir\n\n${filler}`);
    await user.say(`${filler}Łukasz\n\n${filler}`);
    const page = await signedIn(user);
    const cases = [["cafe noir", "Café Noir"], ["lukasz", "Łukasz"]];
    for (const [query, match] of cases) {
      await page.getByRole("searchbox").fill(query);
      await page.locator("mark", { hasText: match }).waitFor();
      await press(page, "ArrowDown", "Enter");
      await becomes(() => marks(page), [[match], true]);
    }
  },

  async "moves Today to Yesterday at midnight"({ chat, signedIn }) {
    const user = await chat.signIn();
    await user.say("say late");
    const page = await signedIn(user);
    await page.clock.install();
    await page.reload();
    await sees(list(page), "Today");
    await page.clock.fastForward("24:00:00");
    await sees(list(page), "Yesterday");
  },

  async "opens a link that ends in a slash, where a phone's Enter starts a line"(context) {
    const user = await context.chat.signIn();
    const { id } = await user.say("say first");
    const page = await context.signedIn(user, `/c/${id}/`, PHONE);
    await showsAnswers(page, "first");
    await field(page, "Message").pressSequentially("one\ntwo");
    await button(page, "Send").tap();
    await showsQuestions(page, "say first", "one\ntwo");
  },
});
