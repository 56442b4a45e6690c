import { assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import {
  becomes,
  browserTest,
  button,
  choose,
  downloaded,
  field,
  focused,
  link,
  row,
  sees,
} from "../support/browser.ts";
import { PASSWORD, startChat } from "../support/chat.ts";
import { addConversations, addLongConversation } from "../support/history.ts";
import { conversationOf } from "../support/turns.ts";
import { delta, DONE } from "../../demo/stand_ins/model.ts";

/** Does something to an account, through its menu and the dialog of the same name. */
async function manage(page, username, action, fields = {}) {
  await choose(page, `Manage ${username}`, action);
  for (const [name, value] of Object.entries(fields)) await field(page, name).fill(value);
  await button(page.getByRole("dialog"), action).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

browserTest("administration", startChat, {
  async "is not offered to other users"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn(), "/admin/users");
    await sees(page, "For administrators only");
    assertEquals(await link(page, "Administration").count(), 0);
  },

  async "says so when its code cannot be fetched, and loads at the next try"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn("admin"));
    await page.route("**/admin-*.js", (route) => route.abort(), { times: 1 });
    await link(page, "Administration").click();
    await button(page, "Try again").click();
    await link(page, "Findings").waitFor();
  },

  async "charts usage by day, lists it by user, and saves it as CSV"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn("admin"), "/admin/usage");
    await sees(page, "No usage on these days");
    await (await chat.signIn("spender")).say("say one two");
    await page.reload();
    await page.getByRole("img", { name: "11 in, 2 out, 1 turn" }).waitFor();
    assertEquals(await page.getByRole("figure").getByRole("img").count(), 30);
    await becomes(() => row(page, "spender").locator("td").allInnerTexts(), [
      "spender",
      "Password",
      "1",
      "11",
      "2",
    ]);
    assertMatch(
      await downloaded(page, "Download CSV", "By day and user"),
      /"spender","local",1,11,2,0/,
    );

    await field(page, "From (UTC)").fill("2020-01-01");
    await sees(page.getByRole("alert"), "366");
    await field(page, "To (UTC)").fill("2020-01-31");
    await sees(page, "No usage on these days");
    await link(page, "Usage").click();
    await sees(row(page, "spender"), "11");
    assertEquals(await field(page, "To (UTC)").inputValue(), new Date().toISOString().slice(0, 10));
    await link(page, "spender").click();
    await sees(page, "13, with no quota");
  },

  async "filters and pages everyone's conversations"({ chat, signedIn }) {
    await chat.addUser("prolific");
    await addConversations(chat, "prolific", 60);
    const page = await signedIn(await chat.signIn("admin"));
    await link(page, "Administration").click();
    await link(page, "Conversations").click();
    await field(page, "Filter by username").fill("PROLI");
    await sees(page, "1–50 of 60");
    await button(page, "Next").click();
    await sees(page, "51–60 of 60");
    await page.reload();
    await sees(page, "51–60 of 60");
    assertEquals(await row(page, "prolific").count(), 10);
    await field(page, "Filter by username").fill("nobody");
    await link(page, "Show all").click();
    await becomes(() => field(page, "Filter by username").inputValue(), "");
  },

  async "shows all of a deleted conversation, and records the read"({ chat, signedIn }) {
    const user = await chat.signIn("audited");
    const { id } = await user.say("say **as written**");
    await (await user.stream(`/api/conversations/${id}/retry`, {})).end();
    await user.call("DELETE", `/api/conversations/${id}`);
    const page = await signedIn(await chat.signIn("admin"), "/admin/conversations");
    await row(page, "Deleted").getByRole("link").click();
    await becomes(
      () => page.getByRole("article").evaluateAll((all) => all.map((one) => one.ariaLabel)),
      ["System", "User", "Assistant", "Assistant"],
    );
    await sees(page.getByRole("article").nth(2), "Other branch");
    await sees(page.getByRole("article").nth(3), "Active branch");
    await sees(page.getByRole("article").nth(3), "**as written**");
    await link(page, "Who read this").click();
    await sees(row(page, "audited").filter({ hasText: "Conversation read" }), "admin");
  },

  async "shows every branch with its reasoning and status, a page at a time"({ chat, signedIn }) {
    const user = await chat.signIn();
    const id = await addLongConversation(chat, user, 60);
    chat.model.reply = () => [delta({ reasoning_content: "Hmm" }), delta("Half", "length"), DONE];
    const parentId = (await user.messages(id))[1].id;
    await conversationOf(user, id).turn({ text: "Edited", parentId });

    const page = await signedIn(await chat.signIn("admin"), `/admin/conversations/${id}`);
    const card = (number) => page.getByRole("article").nth(number);
    await sees(card(3), "Other branch");
    for (const next of [51, 101]) {
      assertEquals(await card(next).count(), 0);
      await button(page, "Show later messages").click();
      await card(next).waitFor();
    }
    await sees(card(121), "Version 2 of 2");
    await sees(card(122), /^Cut$/);
    await card(122).getByText("Reasoning").click();
    await sees(card(122), "Hmm");
    await button(card(121), "Follows message 2").click();
    await focused(card(2));
  },

  async "adds a user, and says when the name is taken"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    await button(page, "Add user").click();
    await field(page, "Username").fill("Admin");
    await field(page, "Password").fill(PASSWORD);
    await page.getByRole("checkbox", { name: "Administrator" }).check();
    await field(page, "Password").press("Enter");
    await sees(page.getByRole("alert"), /taken|exists/);
    await field(page, "Username").fill("newcomer");
    await page.keyboard.press("Enter");
    await sees(row(page, "newcomer"), "Administrator");
    assertEquals((await chat.client().logIn("newcomer", PASSWORD)).status, 200);
  },

  async "sets a quota, a role and a password"({ chat, signedIn }) {
    const user = await chat.signIn("changed");
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    const quota = async () => (await user.get("/api/me/status")).dailyTokens;
    await manage(page, "changed", "Set quota", { "Tokens per day": "25000" });
    await sees(row(page, "changed"), "25,000");
    assertEquals(await quota(), 25_000);
    await manage(page, "changed", "Set quota", { "Tokens per day": "" });
    assertEquals(await quota(), null);
    await manage(page, "changed", "Make administrator");
    assertEquals((await user.get("/api/me")).isAdmin, true);
    await manage(page, "changed", "Set password", { "New password": "another password" });
    assertEquals((await chat.client().logIn("changed", "another password")).status, 200);
  },

  async "sets a local user's groups, one on each line"({ chat, signedIn }) {
    await chat.addUser("gil");
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    const label = "Groups, one on each line";
    await manage(page, "gil", "Set groups", { [label]: "staff\n\n Sales, EMEA \n" });
    await sees(row(page, "gil"), "Groups: Sales, EMEA, staff");
    await choose(page, "Manage gil", "Set groups");
    assertEquals(await field(page, label).inputValue(), "Sales, EMEA\nstaff");
    await field(page, label).fill("d\nc\nb\na");
    await button(page, "Set groups").click();
    await sees(row(page, "gil"), "Groups: a, b, c and 1 more");
  },

  async "reads a quota as people write it, or refuses it beside its field"({ chat, signedIn }) {
    const user = await chat.signIn("limited");
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    const quota = async () => (await user.get("/api/me/status")).dailyTokens;
    for (const [typed, meant] of [["50k", 50_000], ["60.000", 60_000], [" 1,5M ", 1_500_000]]) {
      await manage(page, "limited", "Set quota", { "Tokens per day": typed });
      assertEquals(await quota(), meant);
    }
    await choose(page, "Manage limited", "Set quota");
    await field(page, "Tokens per day").fill("50.5");
    await page.keyboard.press("Enter");
    await sees(page.locator(".field").getByRole("alert"), "Type a whole number");
    assertEquals(await quota(), 1_500_000);
  },

  async "puts the server's refusal beside its field, in plain words"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    await button(page, "Add user").click();
    await field(page, "Username").fill("two words");
    await field(page, "Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await sees(page.locator(".field").getByRole("alert"), /^Username must /);
    assertEquals(await field(page, "Username").getAttribute("aria-invalid"), "true");
  },

  async "keeps a dialog open until its slow action has an outcome"({ chat, signedIn }) {
    await chat.addUser("slow");
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    const sent = Promise.withResolvers();
    await page.route("**/api/admin/users/*", sent.resolve);
    await choose(page, "Manage slow", "Disable");
    const dialog = page.getByRole("dialog");
    await button(dialog, "Disable").click();
    const route = await sent.promise;
    await button(dialog, "Cancel").click({ force: true });
    for (let press = 0; press < 3; press++) await page.keyboard.press("Escape");
    await route.abort();
    await sees(dialog, "The server cannot be reached");
    await page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
  },

  async "singles out one person, whatever the accents"({ chat, signedIn }) {
    for (const name of ["hannah", "ann", "José"]) {
      await (await chat.signIn(name)).say(`say I am ${name}`);
    }
    const page = await signedIn(await chat.signIn("admin"), "/admin/conversations");
    const titles = () => page.getByRole("table").getByRole("link").allInnerTexts();
    await field(page, "Filter by username").fill("jose");
    await becomes(titles, ["say I am José"]);
    await field(page, "Filter by username").fill("ann");
    await becomes(titles, ["say I am ann", "say I am hannah"]);
    await button(page, "ann Password").click();
    await becomes(titles, ["say I am ann"]);
    assertEquals(await row(page, "say I am ann").locator("td").nth(2).innerText(), "2");
  },

  async "returns to the same place in a list after Back"({ chat, signedIn }) {
    await chat.addUser("scrolled");
    await addConversations(chat, "scrolled", 50);
    const page = await signedIn(await chat.signIn("admin"), "/admin/conversations?username=scrol");
    const place = () => page.locator(".admin").evaluate(({ scrollTop }) => scrollTop);
    const title = page.getByRole("table").getByRole("link").nth(40);
    await title.scrollIntoViewIfNeeded();
    const left = await place();
    assertNotEquals(left, 0);
    await title.click();
    await page.getByRole("heading", { level: 2 }).waitFor();
    await page.goBack();
    await becomes(place, left);
  },

  async "says so when a download fails"({ chat, signedIn }) {
    const admin = await chat.signIn("admin");
    const page = await signedIn(admin, "/admin/usage");
    await page.route("**format=csv", (route) => route.abort());
    await choose(page, "Download CSV", "By day");
    await sees(page.getByRole("alert"), "Nothing was downloaded");
    await page.unrouteAll();
    await admin.call("POST", "/api/auth/logout");
    await choose(page, "Download CSV", "By day");
    await field(page, "Password").waitFor();
    await sees(page, /signed out|sign in again/i);
  },

  async "signs out, disables, enables and erases a user"({ chat, signedIn }) {
    const user = await chat.signIn("leaver");
    const page = await signedIn(await chat.signIn("admin"), "/admin/users");
    const canSignIn = async () => (await chat.client().logIn("leaver", PASSWORD)).status === 200;
    await manage(page, "leaver", "Sign out everywhere");
    assertEquals((await user.call("GET", "/api/me")).status, 401);
    await manage(page, "leaver", "Disable");
    await sees(row(page, "leaver"), "Disabled");
    assertEquals(await canSignIn(), false);
    await manage(page, "leaver", "Enable");
    assertEquals(await canSignIn(), true);
    await manage(page, "leaver", "Erase", { "Type the username to confirm": "leaver" });
    await row(page, "leaver").waitFor({ state: "detached" });
    assertEquals(await canSignIn(), false);
  },
});
