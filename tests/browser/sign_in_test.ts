import { assert, assertEquals, assertNotMatch } from "@std/assert";
import {
  becomes,
  browserTest,
  button,
  choose,
  field,
  link,
  sees,
  send,
  showsAnswers,
  signInByForm,
} from "../support/browser.ts";
import { PASSWORD, startChatWithSso } from "../support/chat.ts";

const ACCOUNTS = {
  leaver: { groups: ["staff"] },
  grace: {
    groups: ["staff"],
    preferred_username: "grace",
    name: "Grace",
    email: "grace@example.org",
  },
};

async function tryAccount(page, account) {
  await link(page, "Continue with single sign-on").click();
  await page.getByLabel("Account").fill(account);
  await button(page, "Continue").click();
}

async function signInBySso(page) {
  await tryAccount(page, "grace");
  await page.getByRole("button", { name: "Account: Grace" }).waitFor();
}

/** Ends a login, and holds the page's other requests back until one to `path` has met that end. */
async function endLoginBefore(path, page, user) {
  await page.waitForLoadState("networkidle");
  const met = page.waitForResponse(path);
  await page.route("**/api/**", async (route) => {
    if (!path.test(route.request().url())) await met;
    await route.continue();
  });
  await user.call("POST", "/api/auth/logout");
}

browserTest("signing in", () => startChatWithSso(ACCOUNTS, { OIDC_REQUIRED_ROLE: "staff" }), {
  async "a wrong password is named, and the right one opens the chat"({ chat, visit }) {
    await chat.addUser("ana");
    const page = await visit();
    await signInByForm(page, "ana", "not the password");
    await sees(page.getByRole("alert"), "Wrong username or password");
    await signInByForm(page, "ana");
    await sees(page, "No conversations yet");
  },

  async "the page works as localhost too"({ chat, visit }) {
    const page = await visit("/", { baseURL: chat.url.replace("127.0.0.1", "localhost") });
    await signInByForm(page, "admin");
    await send(page, "say hello");
    await showsAnswers(page, "hello");
  },

  async "single sign-on leads to a chat, and offers no change of password"({ visit }) {
    const page = await visit();
    await signInBySso(page);
    await send(page, "say hello");
    await showsAnswers(page, "hello");
    await sees(page, "stand-in");
    await page.getByRole("button", { name: "Account" }).click();
    assertEquals(await page.getByRole("menuitem").allInnerTexts(), [
      "Usage",
      "Files",
      "Keys",
      "Instructions",
      "Shared links",
      "Sign out",
    ]);
  },

  async "a link survives single sign-on"({ visit }) {
    const path = `/c/${crypto.randomUUID()}`;
    const page = await visit(path);
    await signInBySso(page);
    assertEquals(new URL(page.url()).pathname, path);
  },

  async "a link survives a refusal, and the next try can be someone else's"({ chat, visit }) {
    const path = `/c/${crypto.randomUUID()}`;
    const page = await visit(path);
    await tryAccount(page, "outsider");
    await sees(page.getByRole("alert"), "Single sign-on failed");
    await signInBySso(page);
    assertEquals(page.url(), chat.url + path);
  },

  async "an erased person is shown the reference by which they are let back"(
    { chat, visit, signedIn },
  ) {
    const page = await visit();
    await tryAccount(page, "leaver");
    await sees(page, "No conversations yet");
    const admin = await signedIn(await chat.signIn("admin"), "/admin/users");
    await sees(admin.getByRole("row", { name: "leaver" }), "Groups: staff");
    await choose(admin, "Manage leaver", "Erase");
    await field(admin, "Type the username to confirm").fill("leaver");
    await button(admin, "Erase").click();
    await sees(admin, "Erased leaver");

    await page.reload();
    await tryAccount(page, "leaver");
    const [reference] = (await page.getByRole("alert").innerText()).match(/[\da-f-]{36}/);
    await link(admin, "Erased users").click();
    await button(admin.getByRole("row", { name: reference }), "Let back in").click();
    await button(admin.getByRole("dialog"), "Let back in").click();
    await sees(admin, "Nobody is kept out");
    await tryAccount(page, "leaver");
    await sees(page, "No conversations yet");
  },

  async "a failed single sign-on leads back to the form, which says so"({ visit }) {
    const page = await visit("/api/auth/callback?code=stale&state=stale");
    await sees(page.getByRole("alert"), "Single sign-on failed");
  },

  async "signing out ends the login and leaves no draft behind"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await field(page, "Message").fill("private");
    await choose(page, "Account", "Sign out");
    await field(page, "Username").waitFor();
    assertEquals((await user.call("GET", "/api/me")).status, 401);
    assertEquals(await page.evaluate(() => sessionStorage.length), 0);
  },

  async "a login that has ended asks for another, then sends the message"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await sees(page, "No conversations yet");
    await sees(page, "stand-in");
    await endLoginBefore(/\/turns$/, page, user);
    await send(page, "say not lost");
    await sees(page, "You were signed out");
    await signInByForm(page, user.me.username);
    await showsAnswers(page, "not lost");
  },

  async "a tab in view notices the end of its login within a minute"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await page.clock.install();
    await page.reload({ waitUntil: "networkidle" });
    await user.call("POST", "/api/auth/logout");
    await page.clock.fastForward(60_000);
    await sees(page, "You were signed out");
  },

  async "a draft outlasts the end of a login, and goes once it is replaced"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await endLoginBefore(/\/search\?/, page, user);
    await field(page, "Message").fill("not lost");
    await page.getByRole("searchbox").fill("anything");
    await sees(page, "You were signed out");
    await signInByForm(page, user.me.username);
    await becomes(() => field(page, "Message").inputValue(), "not lost");
    await field(page, "Message").fill("typed since");
    await page.reload();
    await becomes(() => field(page, "Message").inputValue(), "typed since");
    assertNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /not lost/);
  },

  async "a password is changed only with the current one"({ chat, signedIn }) {
    const user = await chat.signIn();
    const page = await signedIn(user);
    await choose(page, "Account", "Change password");
    await field(page, "Current password").fill("not the password");
    await field(page, "New password").fill("a brand new password");
    await field(page, "Repeat new password").fill("a mistyped password");
    await button(page, "Change password").click();
    await sees(page, "The new passwords differ");
    await field(page, "Repeat new password").fill("a brand new password");
    await button(page, "Change password").click();
    await sees(page.getByRole("alert"), /current/i);
    await field(page, "Current password").fill(PASSWORD);
    await button(page, "Change password").click();
    await sees(page, "Your password is changed");
    assert((await chat.client().logIn(user.me.username, "a brand new password")).body.ok);
  },
});
