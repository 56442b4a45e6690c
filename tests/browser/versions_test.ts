import { assert, assertEquals } from "@std/assert";
import {
  answered,
  answers,
  becomes,
  browserTest,
  button,
  field,
  focused,
  link,
  PHONE,
  questions,
  sees,
  send,
  showsAnswers,
  showsQuestions,
  startEditing,
} from "../support/browser.ts";
import { startChat } from "../support/chat.ts";
import { addLongConversation } from "../support/history.ts";
import { conversationOf } from "../support/turns.ts";
import { paused, says } from "../../demo/stand_ins/model.ts";

/** A page that shows a conversation whose answers are "one" and "two". */
async function twoTurns({ chat, signedIn }, options) {
  const user = await chat.signIn();
  const { id } = await user.say("say one");
  await user.say("say two", id);
  const page = await signedIn(user, `/c/${id}`, options);
  await showsAnswers(page, "one", "two");
  return { user, id, page };
}

/** A page at a link to the 40th of 500 turns. `pages` are its requests for messages. */
async function atTurn40({ chat, signedIn }) {
  const user = await chat.signIn();
  const id = await addLongConversation(chat, user, 500);
  const linked = (await user.messages(id))[78];
  const page = await signedIn(user);
  const pages = [];
  page.on("request", (request) => request.url().includes("/branch") && pages.push(request.url()));
  await page.goto(`/c/${id}#${linked.id}`);
  await becomes(() => answers(page).count(), 50);
  await inView(questions(page).filter({ hasText: "Turn 40." }));
  return { page, pages };
}

const frame = (page) => page.getByRole("region", { name: "Messages" });
const top = async (locator) => Math.round((await locator.boundingBox()).y);
const inView = (locator) =>
  becomes(async () => await top(locator) > 0 && await top(locator) < 600, true);

browserTest("versions of a message", startChat, {
  async "an edit makes a branch, and the old one is a step away"(context) {
    const { page } = await twoTurns(context);
    await startEditing(page, "say one", "say uno");
    await page.keyboard.press("Enter");
    await showsAnswers(page, "uno");
    await sees(questions(page), "2 / 2");
    await button(page, "Previous version").click();
    await showsAnswers(page, "one", "two");
    await page.reload();
    await showsQuestions(page, "say one", "say two");
    await sees(questions(page).first(), "1 / 2");
  },

  async "an earlier answer is retried, and stepped through by keyboard"(context) {
    const { page } = await twoTurns(context);
    for (const text of ["second", "third"]) {
      context.chat.model.reply = () => says(text);
      await button(answers(page).first(), "Retry").press("Enter");
      await showsAnswers(page, text);
      await answered(page);
    }
    await sees(page, "3 / 3");
    await button(page, "Previous version").press("Enter");
    await showsAnswers(page, "second");
    await page.keyboard.press("ArrowLeft");
    await showsAnswers(page, "one", "two");
    await page.keyboard.press("ArrowRight");
    await sees(page, "2 / 3");
  },

  async "are made and stepped through by touch"(context) {
    const { page } = await twoTurns(context, PHONE);
    await button(questions(page).last(), "Edit").tap();
    await field(page, "Edited message").fill("say dos");
    await button(page, "Send edit").tap();
    await showsAnswers(page, "one", "dos");
    await button(page, "Previous version").tap();
    await showsAnswers(page, "one", "two");
  },

  async "stepping keeps the buttons under the pointer"({ chat, signedIn }) {
    const user = await chat.signIn();
    chat.model.reply = () => says("Long\n\n".repeat(60));
    const { id } = await user.say("First");
    await user.say("Second", id);
    const page = await signedIn(user, `/c/${id}`);
    chat.model.reply = () => says("Shorter\n\n".repeat(30));
    await button(answers(page).first(), "Retry").click();
    await sees(page, "2 / 2");
    const before = await top(button(page, "Previous version"));
    await button(page, "Previous version").click();
    await sees(page, "1 / 2");
    assert(Math.abs(await top(button(page, "Previous version")) - before) <= 1);
  },

  async "a retry in a tab that is behind retries what that tab shows"(context) {
    const { user, id, page } = await twoTurns(context);
    await user.say("say three", id);
    await button(answers(page).last(), "Retry").click();
    await sees(answers(page).last(), "2 / 2");
    assertEquals(context.chat.model.requests.at(-1).messages.at(-1).content, "say two");
    await button(page, "Previous version").click();
    await showsAnswers(page, "one", "two", "three");
  },

  async "a retry that is stopped before any text brings the earlier answer back"(context) {
    const { page } = await twoTurns(context);
    context.chat.model.reply = paused([]);
    await button(answers(page).first(), "Retry").click();
    await button(page, "Stop").click();
    await sees(page.getByRole("alert"), /stopped.*earlier answer/);
    await showsAnswers(page, "one", "two");
    await button(page, "Next version").click();
    await sees(answers(page), /stopped/);
  },

  async "an edit in progress outlasts Esc, another chat and a reload"(context) {
    const { page } = await twoTurns(context);
    await startEditing(page, "say two", "half an edit");
    await page.keyboard.press("Escape");
    await link(page, "New chat").click();
    await page.goBack();
    await page.reload();
    assertEquals(await field(page, "Edited message").inputValue(), "half an edit");
    await button(page, "Cancel").click();
    await focused(button(page, "Edit").last());
    await page.reload();
    await showsQuestions(page, "say one", "say two");
  },

  async "an edit in progress on another branch is offered again"(context) {
    const { page } = await twoTurns(context);
    await startEditing(page, "say two", "half an edit");
    await button(answers(page).first(), "Retry").click();
    await sees(page, "2 / 2");
    await button(page, "Show").click();
    assertEquals(await field(page, "Edited message").inputValue(), "half an edit");
  },

  async "earlier pages load on scrolling up, and the reader's place holds"({ chat, signedIn }) {
    const user = await chat.signIn();
    const id = await addLongConversation(chat, user, 60);
    const page = await signedIn(user, `/c/${id}`);
    await becomes(() => answers(page).count(), 25);
    // Not every browser anchors scrolling by itself.
    await frame(page).evaluate((it) => it.style.overflowAnchor = "none");
    for (const count of [50, 60]) {
      const first = await questions(page).first().elementHandle();
      const before = await first.evaluate((it) => {
        it.closest("[role=region]").scrollTop = 0;
        return it.getBoundingClientRect().top;
      });
      await becomes(() => answers(page).count(), count);
      assert(Math.abs(await top(first) - before) <= 1);
    }
    assertEquals(await button(page, "Show earlier messages").count(), 0);
  },

  async "a search hit opens in an early page of another version"({ chat, signedIn }) {
    const user = await chat.signIn();
    const id = await addLongConversation(chat, user, 60);
    await conversationOf(user, id).turn({ text: "Afresh", parentId: null });
    const page = await signedIn(user, `/c/${id}`);
    await showsQuestions(page, "Afresh");
    await page.getByRole("searchbox").fill("Turn 7");
    await page.locator(".hit", { hasText: "Turn 7." }).click();
    await inView(questions(page).filter({ hasText: "Turn 7." }));

    await becomes(() => answers(page).count(), 31);
    await frame(page).press("End");
    await becomes(() => answers(page).count(), 60);
    await button(page, "Go to the latest message").click();
    await inView(questions(page).filter({ hasText: "Turn 60." }));
    await send(page, "Turn 61.");
    await becomes(async () => (await user.messages(id)).length, 122);
  },

  async "a link to an early message loads only the pages around it"({ chat, signedIn }) {
    const { page, pages } = await atTurn40({ chat, signedIn });
    assertEquals(pages.length, 3);
    await frame(page).press("End");
    await becomes(() => answers(page).count(), 75);
    await send(page, "say last");
    await inView(answers(page).filter({ hasText: "last" }));
    assertEquals(chat.model.requests.at(-1).messages.at(-3).content, "Turn 500.");
  },

  async "a message that a link has led to is edited, and its old version is a step away"(context) {
    const { page, pages } = await atTurn40(context);
    await startEditing(page, "Turn 40.", "say edited");
    await page.keyboard.press("Enter");
    await sees(questions(page).last(), "2 / 2");
    assertEquals(context.chat.model.requests.at(-1).messages.at(-3).content, "Turn 39.");
    await button(page, "Previous version").click();
    await sees(questions(page), "Turn 41.");
    await inView(questions(page).filter({ hasText: "Turn 40." }));
    assert(pages.length < 10);
    await button(page, "Go to the latest message").click();
    await inView(questions(page).filter({ hasText: "Turn 500." }));
  },

  async "scrolling up never joins another branch to the one that is shown"({ chat, signedIn }) {
    const user = await chat.signIn();
    const id = await addLongConversation(chat, user, 60);
    const page = await signedIn(user, `/c/${id}`);
    await becomes(() => answers(page).count(), 25);
    await conversationOf(user, id).turn({ text: "Afresh", parentId: null });
    await frame(page).evaluate((it) => it.scrollTop = 0);
    await showsQuestions(page, "Afresh");
  },
});
