import { assert, assertEquals, assertMatch } from "@std/assert";
import {
  answered,
  answers,
  becomes,
  browserTest,
  button,
  CLIPBOARD,
  field,
  focused,
  link,
  paste,
  sees,
  send,
  showsAnswers,
} from "../support/browser.ts";
import { startChat } from "../support/chat.ts";
import { delta, DONE, paused, says, standIn } from "../../demo/stand_ins/model.ts";

/** What "Copy answer" puts on the clipboard. */
async function copied(page) {
  await button(page, "Copy answer").click();
  await sees(page, /^Copied$/);
  return page.evaluate(() => navigator.clipboard.readText());
}

browserTest("chatting", startChat, {
  async "Enter sends, Shift+Enter breaks the line, and the chat gets a link"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await focused(field(page, "Message"));
    await page.keyboard.type("say one");
    await page.keyboard.press("Shift+Enter");
    await page.keyboard.type("two");
    await page.keyboard.press("Enter");
    await answered(page);

    const [{ id }] = await user.get("/api/conversations");
    assertEquals((await user.messages(id))[0].content, "say one\ntwo");
    assertEquals(page.url(), `${chat.url}/c/${id}`);
    await page.keyboard.type("say three\n");
    await showsAnswers(page, "one\ntwo", "three");
    await page.reload();
    await showsAnswers(page, "one\ntwo", "three");
  },

  async "the Enter that picks a word in an input method sends nothing"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    await field(page, "Message").fill("にほん");
    await field(page, "Message").dispatchEvent("keydown", { key: "Enter", isComposing: true });
    assertEquals(await field(page, "Message").inputValue(), "にほん");
  },

  async "Stop ends the model's work and keeps the text; Retry answers anew"({ chat, signedIn }) {
    chat.model.reply = paused(["So far"]);
    const page = await signedIn(await chat.signIn());
    await send(page, "Begin");
    await showsAnswers(page, "So far");
    await button(page, "Stop").click();
    await sees(answers(page), /stopped/);
    await showsAnswers(page, "So far");
    await becomes(() => chat.model.requests.at(-1).aborted, true);

    chat.model.reply = () => says("All of it");
    await button(page, "Retry").click();
    await showsAnswers(page, "All of it");
    await answered(page);
    assertEquals(await page.getByText(/stopped/).count(), 0);
  },

  async "a failed answer says so, and can be retried"({ chat, signedIn }) {
    chat.model.reply = () => new Response(null, { status: 400 });
    const page = await signedIn(await chat.signIn());
    await send(page, "say recovered");
    await answers(page).getByRole("alert").waitFor();
    chat.model.reply = standIn;
    await button(page, "Retry").click();
    await showsAnswers(page, "recovered");
  },

  async "Esc stops an answer wherever the focus is, but closes a menu first"({ chat, signedIn }) {
    chat.model.reply = paused(["So far"]);
    const page = await signedIn(await chat.signIn());
    await send(page, "Begin");
    await showsAnswers(page, "So far");
    const stops = [];
    page.on("request", (request) => request.url().endsWith("/stop") && stops.push(request));
    await button(page, "Conversation options").click();
    await page.getByRole("menuitem", { name: "Rename" }).press("Escape");
    await page.getByRole("menu").waitFor({ state: "detached" });
    assertEquals(stops.length, 0);
    await link(page, "New chat").press("Escape");
    await sees(answers(page), /stopped/);
  },

  async "Stop before any text says that the answer was stopped"({ chat, signedIn }) {
    chat.model.reply = paused([]);
    const page = await signedIn(await chat.signIn());
    await send(page, "Begin");
    await page.keyboard.press("Escape");
    await sees(answers(page), /stopped/);
    await page.reload();
    await sees(answers(page), /stopped/);
  },

  async "a double click on Send gives one whole answer"({ chat, signedIn }) {
    const user = await chat.signIn();
    const { id } = await user.say("say first");
    const reply = chat.model.reply = paused(["So far"], [" and the rest"]);
    const page = await signedIn(user, `/c/${id}`);
    await answered(page);
    await field(page, "Message").fill("Second");
    await button(page, "Send").dblclick({ delay: 60 });
    await showsAnswers(page, "first", "So far");
    reply.release();
    await answered(page);
    await showsAnswers(page, "first", "So far and the rest");
  },

  async "a cut answer says so outside its text, and can be continued"({ chat, signedIn }) {
    chat.model.reply = () => [delta("```js\nconst a"), delta({}, "length"), DONE];
    const page = await signedIn(await chat.signIn(), "/", CLIPBOARD);
    await send(page, "Write");
    await answers(page).getByRole("alert").waitFor();
    assertEquals(await answers(page).locator("pre").innerText(), "const a");
    assertEquals(await copied(page), "```js\nconst a");

    chat.model.reply = () => says("The rest");
    await button(page, "Continue").click();
    await sees(answers(page).nth(1), "The rest");
    assertMatch(chat.model.requests.at(-1).messages.at(-1).content, /^Continue/);
    assertEquals(await button(page, "Continue").count(), 0);
  },

  async "an answer that was cut before any text offers no Continue"({ chat, signedIn }) {
    chat.model.reply = () => [delta({ reasoning_content: "Hm" }), delta({}, "length"), DONE];
    const page = await signedIn(await chat.signIn());
    await send(page, "Think");
    await answered(page);
    await sees(answers(page), "was cut");
    assertEquals(await button(page, "Continue").count(), 0);
  },

  async "reasoning is folded as it streams, and is never copied"({ chat, signedIn }) {
    const rest = paused([], ["Four"]);
    chat.model.reply = async function* () {
      yield delta({ reasoning_content: "Two and two" });
      yield* rest();
    };
    const page = await signedIn(await chat.signIn(), "/", CLIPBOARD);
    await send(page, "Add");
    await sees(answers(page).locator("summary"), "Two and two");
    const reasoning = answers(page).locator("details p");
    assertEquals(await reasoning.isVisible(), false);
    await answers(page).getByText("Reasoning").click();
    rest.release();
    await answered(page);
    assertEquals(await reasoning.innerText(), "Two and two");
    await showsAnswers(page, "Four");
    assertEquals(await copied(page), "Four");
  },

  async "the user is told when history is left out"({ chat, signedIn }) {
    const user = await chat.signIn();
    const { id } = await user.say("say one");
    await user.say("say two", id);
    const overflow = {
      error: { code: "context_length_exceeded", message: "Context length exceeded" },
    };
    chat.model.reply = ({ messages }) =>
      messages.some(({ content }) => content === "say one")
        ? Response.json(overflow, { status: 400 })
        : says("three");
    const page = await signedIn(user, `/c/${id}`);
    await send(page, "More");
    await sees(answers(page).nth(2), "oldest messages were left out");
    await showsAnswers(page, "one", "two", "three");
  },

  async "a used-up quota says when to come back"({ chat, signedIn }) {
    const [user, admin] = [await chat.signIn(), await chat.signIn("admin")];
    await admin.call("PATCH", `/api/admin/users/${user.me.id}`, { dailyTokens: 5 });
    await user.say("say spent");
    const page = await signedIn(user);
    await sees(page, "12 of 5 tokens today");
    await send(page, "More");
    assertMatch(await page.getByRole("alert").innerText(), /quota.*Try again in \d+/);
    assertEquals(await field(page, "Message").inputValue(), "More");
  },

  async "a message holds 200,000 characters, and a longer one is kept"({ chat, signedIn }) {
    chat.model.reply = () => says("Fits");
    const page = await signedIn(await chat.signIn());
    const longest = "😀 long line of text\n".repeat(10_000).trim() + ".";
    await paste(field(page, "Message"), `${longest}!`);
    await field(page, "Message").press("Enter");
    await page.reload();
    await sees(page, "Too long: 200,001 of 200,000");
    assert(await button(page, "Send").isDisabled());
    await field(page, "Message").press("Control+End");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Enter");
    await showsAnswers(page, "Fits");
    assert(chat.model.requests.at(-1).messages.at(-1).content === longest);
    await button(page, "Show all 200,000 characters").click();
    assert(await page.locator(".bubble p").textContent() === longest);
  },

  async "the view follows an answer until the reader scrolls up"({ chat, signedIn }) {
    const reply = chat.model.reply = paused(["Line\n\n".repeat(60), "Middle"], ["\n\nEnd"]);
    const page = await signedIn(await chat.signIn());
    const frame = page.getByRole("region", { name: "Messages" });
    const atEnd = () =>
      frame.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight < 2);
    await send(page, "Begin");
    await sees(answers(page), "Middle");
    await becomes(atEnd, true);

    await frame.press("Home");
    await becomes(() => frame.evaluate((it) => it.scrollTop), 0);
    reply.release();
    await answered(page);
    assertEquals(await frame.evaluate((it) => it.scrollTop), 0);
    await button(page, "Go to the latest message").click();
    await becomes(atEnd, true);
  },

  async "someone else's link opens nothing"({ chat, signedIn }) {
    const { id } = await (await chat.signIn()).say("say secret");
    await sees(await signedIn(await chat.signIn(), `/c/${id}`), "No such conversation");
  },

  async "without a model, users and administrators are each told what to do"({ chat, signedIn }) {
    await chat.model.close();
    await chat.restart();
    await sees(await signedIn(await chat.signIn()), "tell an administrator");
    const page = await signedIn(await chat.signIn("admin"));
    await page.getByRole("link", { name: "The doctor" }).click();
    await page.waitForURL("**/admin/doctor");
  },
});
