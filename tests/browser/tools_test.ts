import { assertEquals } from "@std/assert";
import { startRealm } from "../../demo/stand_ins/realm.ts";
import { startWiki } from "../../demo/stand_ins/wiki.ts";
import { assertAccessible } from "../support/accessibility.ts";
import {
  answers,
  becomes,
  browserTest,
  button,
  field,
  focused,
  sees,
  send,
} from "../support/browser.ts";
import { KEY } from "../support/guard.ts";
import { asking, offered, startChatWithTools, startToolServer } from "../support/tools.ts";
import { closingAlso } from "./servers.ts";

async function start() {
  const files = startToolServer({ save: {} });
  const realm = await startRealm({ accounts: { ann: {} }, registration: true });
  const wiki = startWiki(realm);
  realm.resources[wiki.url] = "wiki-mcp";
  const oauth = { token_key: { env: "TOKEN_KEY" }, scope: "mcp.invoke" };
  const chat = await startChatWithTools(
    [{ name: "files", url: files.url }, { name: "wiki", url: wiki.url, auth: { oauth } }],
    { TOKEN_KEY: crypto.randomUUID() },
  );
  return Object.assign(closingAlso(chat, files, wiki, realm), { files });
}

const card = (page) => page.getByRole("region", { name: "Allow save on files?" });

browserTest("tools", start, {
  async "show a waiting call in full, across a reload, and take a decision by keyboard"(
    { chat, signedIn },
  ) {
    const page = await signedIn(await chat.signIn());
    const input = { path: "report\u202Efdp.exe", to: ["p\u0430ypal.example"], body: `A\n${KEY}` };
    await send(page, asking(["save", input]).text);
    await card(page).waitFor();
    await page.reload();
    await sees(card(page), KEY);
    await sees(card(page), "hidden from the model");
    assertEquals(await card(page).locator("mark").allInnerTexts(), ["\\u202e", "\\u0430"]);
    await assertAccessible(page);
    await button(page, "Allow").focus();
    await page.keyboard.press("Enter");
    await sees(answers(page), "save done");
    await answers(page).getByText("Approved").click();
    await sees(answers(page), "report\\u202efdp.exe");
    assertEquals([chat.files.calls, await card(page).count()], [[input], 0]);
  },

  async "make a call once when the reply to its approval is lost"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    chat.files.calls.length = 0;
    await page.route("**/approvals", (route) => route.fetch().then(() => route.abort()), {
      times: 2,
    });
    await send(page, asking(["save"]).text);
    await button(page, "Allow").click();
    await sees(answers(page), "save done");
    assertEquals(chat.files.calls, [{}]);
  },

  async "say that a call was declined, or passed over"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    await send(page, asking(["save"], ["save"]).text);
    await button(page, "Decline").click();
    await sees(answers(page), "Declined");
    await card(page).waitFor();
    await send(page, "Never mind");
    await sees(answers(page), "The call was not approved");
    assertEquals(await card(page).count(), 0);
    await assertAccessible(page);
  },

  async "are turned off, connected and disconnected in their dialog"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    const files = page.getByRole("checkbox", { name: "files" });
    await button(page, "Tools").click();
    await focused(files);
    await files.uncheck();
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await send(page, "Hi");
    await sees(answers(page), "Nothing to do");
    assertEquals(offered(chat.model), []);

    await button(page, "Tools").click();
    await button(page, "Connect wiki").click();
    await field(page, "Account").fill("ann");
    await button(page, "Continue").click();
    await sees(page, "Connected to your account");
    await becomes(() => files.isEnabled(), true);
    assertEquals(await files.isChecked(), false);
    await button(page, "Close").click();
    await send(page, asking(["read"]).text);
    await sees(answers(page), "Read by ann");

    await button(page, "Tools").click();
    await button(page, "Disconnect wiki").click();
    await sees(page, "Needs your own account");
  },
});
