// Drives the page in the Chromium that CHROMIUM names, or that is on PATH.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { assertEquals } from "@std/assert";
import { PASSWORD } from "./chat.ts";
import { until } from "./process.ts";

const NO_BROWSER = "no Chromium on PATH; install it, or set CHROMIUM to its path";

export const executablePath = Deno.env.get("CHROMIUM") ||
  (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name))
    )
    .find((path) => existsSync(path));

export const BROWSER_ARGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--disable-gpu",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

export async function launchBrowser() {
  if (!executablePath) throw new Error(`Cannot test the page: ${NO_BROWSER}`);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: BROWSER_ARGS });
}

/** A test that is skipped without Chromium, except in CI. */
export function testWithChromium(subject, run) {
  const ignore = !executablePath && Deno.env.get("CI") !== "true";
  Deno.test(ignore ? `${subject} (skipped: ${NO_BROWSER})` : subject, { ignore }, run);
}

/**
 * A test that shares one browser and the server from `start` between its `claims`, by name. Each is
 * given `{ chat, visit, signedIn }`, and fails if a page throws or breaks its security policy.
 */
export function browserTest(subject, start, claims) {
  testWithChromium(subject, async (test) => {
    await using browser = await launchBrowser();
    await using chat = await start();
    const { reply } = chat.model;
    for (const [name, claim] of Object.entries(claims)) {
      await test.step(name, async () => {
        chat.model.reply = reply;
        await using visitors = createVisitors(browser, chat);
        await claim({ chat, ...visitors });
        assertEquals(visitors.faults, []);
      });
    }
  });
}

/** Opens pages, each in a browser profile of its own. `options` are those of a profile. */
export function createVisitors(browser, chat) {
  const contexts = [];
  const faults = [];

  async function newPage(options) {
    const context = await browser.newContext({ baseURL: chat.url, locale: "en-US", ...options });
    contexts.push(context);
    context.setDefaultTimeout(20_000);
    context.on("weberror", (failure) => faults.push(failure.error().stack));
    context.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    return context.newPage();
  }

  return {
    faults,
    /** A page that is not signed in. */
    async visit(path = "/", options) {
      const page = await newPage(options);
      await page.goto(path);
      return page;
    },
    /** A page with the login of `client`, one of `chat.signIn()`. */
    async signedIn(client, path = "/", options) {
      const page = await newPage(options);
      const cookies = [...client.cookies].map(([name, value]) => ({ name, value }));
      await page.context().addCookies(
        cookies.map((cookie) => ({ ...cookie, url: options?.baseURL ?? chat.url })),
      );
      await page.goto(path);
      await page.locator(".shell").waitFor();
      return page;
    },
    [Symbol.asyncDispose]: () => Promise.all(contexts.map((context) => context.close())),
  };
}

export const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const row = (scope, text) => scope.getByRole("row").filter({ hasText: text });
export const questions = (page) => page.getByRole("article", { name: "You" });
export const answers = (page) => page.getByRole("article", { name: "Answer" });

/** The titles in the sidebar. */
export const titles = (page) =>
  page.getByRole("navigation", { name: "Conversations" }).locator("a").allTextContents();

/** Waits until `locator` has the focus. */
export const focused = (locator) => locator.and(locator.page().locator(":focus")).waitFor();

/** Waits until `text` is visible in `scope`. */
export const sees = (scope, text) => scope.getByText(text).visible().first().waitFor();

/** Waits until `read()` gives `expected`, and fails with the difference if it never does. */
export async function becomes(read, expected) {
  let actual;
  const matches = async () => JSON.stringify(actual = await read()) === JSON.stringify(expected);
  await until(matches, "a value", 20_000).catch(() => assertEquals(actual, expected));
}

/** Waits until the conversation shows exactly these answers. */
export const showsAnswers = (page, ...texts) =>
  becomes(() => answers(page).locator(".markdown").allInnerTexts(), texts);

/** Waits until the conversation shows exactly these questions. */
export const showsQuestions = (page, ...texts) =>
  becomes(() => questions(page).locator(".bubble p").allInnerTexts(), texts);

/** Opens the editor of the question that says `text`, and types `edited` there. */
export async function startEditing(page, text, edited) {
  await button(questions(page).filter({ hasText: text }), "Edit").click();
  await field(page, "Edited message").fill(edited);
}

export async function signInByForm(page, username, password = PASSWORD) {
  await field(page, "Username").fill(username);
  await field(page, "Password").fill(password);
  await page.keyboard.press("Enter");
}

/** Like `fill`, but hands the box a long text in one piece. */
export const paste = (box, text) =>
  box.evaluate((box, text) => {
    box.value = text;
    box.dispatchEvent(new Event("input"));
  }, text);

export async function send(page, message) {
  await field(page, "Message").fill(message);
  await page.getByRole("button", { name: "Send", exact: true, disabled: false }).waitFor();
  await field(page, "Message").press("Enter");
}

/** Waits until the last answer is stored and shown. */
export const answered = (page) =>
  answers(page).last().getByRole("button", { name: "Retry", disabled: false }).waitFor();

/** Picks `item` from the menu whose button is named `menu`. */
export async function choose(page, menu, item) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menu").getByText(item, { exact: true }).click();
}

/** The text of the file that `act` has the browser save. */
export async function savedBy(page, act) {
  const [file] = await Promise.all([page.waitForEvent("download"), act()]);
  return Deno.readTextFile(await file.path());
}

/** The text of the file that choosing `item` from `menu` saves. */
export const downloaded = (page, menu, item) => savedBy(page, () => choose(page, menu, item));
