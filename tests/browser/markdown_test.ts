import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import {
  answered,
  answers,
  becomes,
  browserTest,
  button,
  CLIPBOARD,
  sees,
  send,
  showsAnswers,
} from "../support/browser.ts";
import { startChat } from "../support/chat.ts";
import { listen } from "../../demo/stand_ins/listen.ts";
import { paused, says } from "../../demo/stand_ins/model.ts";

const CODE = `if (a < b && c) {\n\n\treturn "<b>&amp;</b>";\n}`;

/** A page that has just been given `text` as an answer, a few characters at a time. */
async function shown({ chat, signedIn }, text, options, pieceLength = 7) {
  chat.model.reply = () => says(...text.match(new RegExp(`.{1,${pieceLength}}`, "gsu")));
  const page = await signedIn(await chat.signIn(), "/", options);
  await send(page, "Show it");
  await answered(page);
  return { page, answer: answers(page).locator(".markdown") };
}

browserTest("an answer's Markdown", startChat, {
  async "has tables, lists, emphasis and entities"(context) {
    const { answer } = await shown(
      context,
      "| A | B |\n|--|--:|\n| **1** | x<br>y |\n\n3. three\n   - `&lt;`\n\nR&amp;D &copy; &amp;lt; &#38;lt; \\&amp; &notes;",
    );
    assertEquals(await answer.getByRole("cell").allInnerTexts(), ["1", "x\ny"]);
    assertEquals(await answer.locator("li[value='3'] ul code").innerText(), "&lt;");
    assertEquals(await answer.locator("> p").innerText(), "R&D © &lt; &lt; &amp; &notes;");
  },

  async "has coloured code blocks that copy exactly"(context) {
    const { page, answer } = await shown(context, `\`\`\`js\n${CODE}\n\`\`\``, CLIPBOARD);
    await answer.locator(".code-keyword", { hasText: "return" }).waitFor();
    assertEquals(await answer.locator("pre").textContent(), CODE);
    await button(answer, "Copy code").click();
    await sees(answer, /^Copied$/);
    assertEquals(await page.evaluate(() => navigator.clipboard.readText()), CODE);
  },

  async "shows HTML as text, loads no image, and links only to the web"(context) {
    let requests = 0;
    await using elsewhere = listen(() => new Response(String(++requests)));
    const html = `<img src="${elsewhere.url}/a" onerror="document.title='ran'">`;
    const { answer } = await shown(
      context,
      [
        html,
        `inline ${html} <script>document.title='ran'</script>`,
        `![chart](${elsewhere.url}/b?secret)`,
        "[one](javascript:alert(1)) [two](&#106;avascript:alert(1)) [three](data:text/html,x)",
        "[four](/api/auth/login) [five](//example.org) <mailto:a@example.org>",
        `[six][ref]\n\n[ref]: ${elsewhere.url}/c?a=1&amp;b=2`,
      ].join("\n\n"),
    );
    assertStringIncludes(await answer.innerText(), `inline ${html} <script>`);
    assertEquals(await answer.locator("img, script").count(), 0);
    assertEquals(
      await answer.locator("a").evaluateAll((links) => links.map((a) => [a.href, a.rel])),
      ["a", "a", "b?secret", "c?a=1&b=2"]
        .map((path) => [`${elsewhere.url}/${path}`, "noopener noreferrer"]),
    );
    assertEquals(requests, 0);
  },

  async "survives absurd nesting"(context) {
    const { answer } = await shown(context, `${"> ".repeat(300)}bottom`);
    assertStringIncludes(await answer.textContent(), "bottom");
    assert(await answer.locator("blockquote").count() <= 32);
  },

  async "shows an oversized table as it was written"(context) {
    const table = `|a|b|\n|-|-|${"\n|x|y|".repeat(14_000)}`;
    const { answer } = await shown(context, `**Before**\n\n${table}`, {}, 5000);
    assertEquals(await answer.locator("strong, .verbatim").allTextContents(), ["Before", table]);
  },

  async "has typeset formulas, which copy as their source"(context) {
    const line = String.raw`Pay $5 and $8 if $a*b + c*d$ or \(f'(x) = 50%\) holds.`;
    const block = "$$\n\\frac{a}{b}\n=\n\\mathscr{L}\n$$";
    const { page, answer } = await shown(context, `${line}\n\n${block}`, CLIPBOARD);
    await answer.locator("mfrac").waitFor();
    assertEquals(await answer.locator("math").count(), 3);
    assertStringIncludes(await answer.locator("math").nth(1).textContent(), "50%");
    assertEquals((await page.evaluate(() => document.fonts.load("1em Temml"))).length, 1);
    const copied = async (locator) => {
      await locator.evaluate((element) => getSelection().selectAllChildren(element));
      await page.evaluate(() => document.activeElement.blur());
      await page.keyboard.press("Control+c");
      return (await page.evaluate(() => navigator.clipboard.readText())).trim();
    };
    assertEquals(await copied(answer), `${line}\n\n${block}`);
    assertEquals(await copied(answer.locator("mfrac")), block);
  },

  async "shows a formula's source when the typesetter cannot be fetched"({ chat, signedIn }) {
    chat.model.reply = () => says("So $a*b*c$.");
    const page = await signedIn(await chat.signIn());
    await page.route("**/typeset-*.js", (route) => route.abort());
    await Promise.all([page.waitForEvent("requestfailed"), send(page, "Show it")]);
    await showsAnswers(page, "So $a*b*c$.");
  },

  async "lets keys scroll a formula that is too wide, and only that one"(context) {
    const { answer } = await shown(context, `$x$\n\n$$${"a + ".repeat(100)}z$$`);
    await answer.locator(".displayed [tabindex]").press("ArrowRight");
    await becomes(() => answer.locator("[tabindex]").evaluate((box) => box.scrollLeft > 0), true);
  },

  async "typesets no formula of over 4,000 characters or 500 macros"(context) {
    const long = `$$${"x+".repeat(2000)}x$$`;
    const macros = `$$${"\\iff".repeat(501)}$$`;
    const { answer } = await shown(context, `${long}\n\n${macros}\n\n$$y$$`, {}, 5000);
    await answer.locator("math", { hasText: "y" }).waitFor();
    assertEquals(await answer.locator("math").count(), 1);
    for (const source of [long, macros]) assertStringIncludes(await answer.innerText(), source);
  },

  async "lets no formula link, style the page, or grow without limit"(context) {
    const refused = String.raw`\href{https://a.example}{x} \url{https://a.example} \ref{app}
      \includegraphics{/a.png} \style{position:fixed}{x} \class{scrim}{x} \def\a{\a\a}\a
      \begin{alignat}{99999999}x\end{alignat} \frac{x} \cancelto{0}{y}
      ${"\\llap{".repeat(30)}x${"}".repeat(30)}
      \begin{matrix}${"&".repeat(200)}${"\\\\".repeat(200)}\end{matrix}`.split(/\s+/).map((tex) =>
      `$$${tex}$$`
    );
    const tamed = String.raw`\rule{9999em}{9999em} \text{<img/src=x>} \pmb{x}\cancel{y}
      \begin{align}x\label{app}\end{align} \sideset{_a^b}{_c^d}\sum`.split(/\s+/)
      .map((tex) => `$$${tex}$$`);
    const { answer } = await shown(context, [...refused, ...tamed].join("\n\n"));
    await becomes(() => answer.locator(".source").visible().allTextContents(), refused);
    assertEquals(await answer.locator("a, img, [href], [id]").count(), 0);
    const heights = await answer.locator(".formula:has(math)")
      .evaluateAll((formulas) => formulas.map(({ offsetHeight }) => offsetHeight));
    assertEquals(heights.map((height) => height < 250), tamed.map(() => true));
  },

  async "has code from left to right, in blocks that follow their text"(context) {
    const { answer } = await shown(
      context,
      "- اكتب `const x;` هنا\n\nהוסף --force כאן\n\n| שם | גיל |\n|-|-|\n| דן | 3 |",
    );
    /** The characters of an element, in their order on the screen. */
    const drawn = (selector) =>
      answer.locator(selector).evaluate((element) => {
        const { firstChild: text } = element;
        const left = (start) => {
          const range = new Range();
          range.setStart(text, start);
          range.setEnd(text, start + 1);
          return range.getBoundingClientRect().left;
        };
        return [...text.data].map((character, index) => [left(index), character])
          .sort(([a], [b]) => a - b).map(([, character]) => character).join("");
      });
    assertEquals([await drawn("code"), await drawn("bdi")], ["const x;", "--force"]);
    const [first, second] = await answer.locator("th").all();
    assert((await first.boundingBox()).x > (await second.boundingBox()).x);
  },

  async "leaves finished blocks alone while 4,000 more tokens arrive"({ chat, signedIn }) {
    const rest = Array.from({ length: 4000 }, (_, n) => n % 40 ? " word" : `\n\nPart ${n}`);
    const reply = chat.model.reply = paused(["First **block**\n\nSecond"], rest);
    const page = await signedIn(await chat.signIn());
    await send(page, "Begin");
    await sees(answers(page), "Second");
    const first = await answers(page).locator("p").first().elementHandle();
    await first.evaluate((element) => getSelection().selectAllChildren(element));
    reply.release();
    await answered(page);
    assert(await first.evaluate((element) => element.isConnected));
    assertEquals(await page.evaluate(() => String(getSelection()).trim()), "First block");
    assertEquals(await answers(page).locator("p").count(), 102);
  },
});
