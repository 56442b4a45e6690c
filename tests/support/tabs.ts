// Chromium as people run it, driven by its own protocol. Playwright would turn the back/forward
// cache off, and keep every tab visible.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { BROWSER_ARGS, executablePath } from "./browser.ts";
import { temporaryFolder, until } from "./process.ts";

/** Starts a browser with an empty profile. `open(url)` gives a new tab, which hides the others. */
export async function startBrowser() {
  const profile = temporaryFolder();
  const child = spawn(executablePath, [
    ...BROWSER_ARGS,
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--window-size=1200,800",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile.path}`,
  ], { stdio: ["ignore", "ignore", "pipe"] });
  let printed = "";
  child.stderr.setEncoding("utf8").on("data", (text) => printed += text);
  const [, address] = await until(() => /listening on (ws:\S+)\s/.exec(printed), "Chromium");
  const { send, close } = await connect(address);

  let quitting;
  const quit = () => quitting ??= Promise.all([once(child, "close"), close()]);

  return {
    /** Quits, and gives the file behind the browser's own history list, as text. */
    async quitAndReadHistory() {
      await quit();
      return Deno.readTextFile(`${profile.path}/Default/History`);
    },
    async open(url) {
      const { targetId } = await send("Target.createTarget", { url });
      const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
      return createTab((method, params) => send(method, params, sessionId));
    },
    async [Symbol.asyncDispose]() {
      await quit();
      profile[Symbol.dispose]();
    },
  };
}

async function connect(address) {
  const socket = new WebSocket(address);
  const waiting = [];
  socket.onmessage = ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    if (error) waiting[id]?.reject(new Error(error.message));
    else waiting[id]?.resolve(result);
  };
  await once(socket, "open");
  function send(method, params, sessionId) {
    const id = waiting.push(Promise.withResolvers()) - 1;
    socket.send(JSON.stringify({ id, method, params, sessionId }));
    return waiting[id].promise;
  }
  return { send, close: () => (send("Browser.close"), once(socket, "close")) };
}

function createTab(send) {
  /** Runs a function in the page, and gives its result. */
  async function run(code, ...args) {
    const expression = `(${code})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
      userGesture: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** Runs it until it gives something truthy. It fails now and then while a page loads. */
  const waitFor = (code, ...args) =>
    until(() => run(code, ...args).catch(() => false), `${code} of ${args}`, 20_000);

  const tab = {
    send,
    run,
    waitFor,
    show: () => send("Page.bringToFront"),
    sees: (text) => waitFor((text) => document.body.innerText.includes(text), text),
    /** Clicks the first link or button whose text starts with `text`. */
    click: (text) =>
      waitFor((text) => {
        const target = [...document.querySelectorAll("a, button")]
          .find(({ textContent }) => textContent.trim().startsWith(text));
        target?.click();
        return target !== undefined;
      }, text),
    async type(selector, text) {
      await waitFor((selector) => (document.querySelector(selector).focus(), true), selector);
      await send("Input.insertText", { text });
    },
    /** All that someone at this tab could get at, short of the browser's own lists. */
    async contents() {
      const { entries } = await send("Page.getNavigationHistory");
      return JSON.stringify([
        entries.map(({ title }) => title),
        await waitFor(() => [
          location.href,
          document.documentElement.outerHTML,
          [...document.querySelectorAll("input, textarea")].map(({ value }) => value),
          { ...localStorage },
          { ...sessionStorage },
        ]),
      ]);
    },
  };
  return tab;
}
