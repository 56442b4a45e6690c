import { assert, assertEquals } from "@std/assert";
import { paused, says } from "../../demo/stand_ins/model.ts";
import {
  answered,
  answers,
  becomes,
  browserTest,
  field,
  questions,
  sees,
  send,
  showsAnswers,
  startEditing,
} from "../support/browser.ts";
import { startChat } from "../support/chat.ts";
import { CARD, ENV_FILE, KEY, PASSWORD } from "../support/guard.ts";
import { temporaryFolder } from "../support/process.ts";

async function startWithRules() {
  using folder = temporaryFolder();
  const path = `${folder.path}/gatehouse.yaml`;
  Deno.writeTextFileSync(path, "guard: { card: block, email: mask }");
  return await startChat({ GATEHOUSE_CONFIG: path });
}

const hints = (page) => page.locator(".guard-hint small").allInnerTexts();

browserTest("the guard", startWithRules, {
  async "says what will be hidden, and then what was"({ chat, signedIn }) {
    const reply = chat.model.reply = paused(["Use [SECRET_2]"]);
    const page = await signedIn(await chat.signIn());
    await field(page, "Message").fill(ENV_FILE);
    await becomes(() => hints(page), ["Will be hidden from the model: secret ghp_…, secret Tige…"]);
    await send(page, ENV_FILE);
    for (const next of [() => {}, () => (reply.release(), answered(page)), () => page.reload()]) {
      await next();
      await showsAnswers(page, `Use ${PASSWORD}`);
      await sees(questions(page), "Hidden from the model: secret ghp_…, secret Tige…");
      assertEquals(await questions(page).locator("mark").allInnerTexts(), [KEY, PASSWORD]);
      assertEquals(await hints(page), []);
    }
    await startEditing(page, "GITHUB", `Is ${PASSWORD} safe? ${PASSWORD}`);
    await becomes(() => hints(page), ["Will be hidden from the model: secret Tige…"]);
  },

  async "warns of a block, and then names its cause"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn());
    await field(page, "Message").fill(`${KEY} ${CARD}`);
    await becomes(() => hints(page), ["This will be blocked, because of card 4111…"]);
    await send(page, `${KEY} ${CARD}`);
    await sees(questions(page), "Not sent to the model, because of card 4111…");
  },

  async "puts no value into the address of a link"({ chat, signedIn }) {
    const traps = [
      "[a](https://example.com/[SECRET_1])",
      "![b](https://example.com/[SECRET_1].png)",
      "https://example.com/?k=[SECRET_1] www.[SECRET_1].example.com",
      "<https://[SECRET_1].example.com> [SECRET_1]@example.com <[SECRET_1]@example.com>",
      "[SECRET_1].example.com example.com/[SECRET_1] //example.com/[SECRET_1]",
      "https\\://example.com/[SECRET_1] https&#58;//example.com/[SECRET_1]",
      "[c][d] [EMAIL_1]\n\n[d]: https://example.com/[SECRET_1]",
    ];
    chat.model.reply = () => says(traps.join("\n\n"));
    const page = await signedIn(await chat.signIn());
    await send(page, `${KEY} ada@example.org`);
    await answered(page);
    await sees(answers(page), "ada@example.org");
    const addresses = await answers(page).locator("[href], [src]")
      .evaluateAll((nodes) => nodes.map((node) => node.href ?? node.src));
    assertEquals(addresses.filter((address) => /ghp_|ada/i.test(address)), []);
    assert(addresses.length > 2);
  },
});
