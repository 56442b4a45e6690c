import { assert, assertEquals, assertMatch, assertNotMatch } from "@std/assert";
import { testWithChromium } from "../support/browser.ts";
import { startChatWithSso } from "../support/chat.ts";
import { signInBySso } from "../support/client.ts";
import { startBrowser } from "../support/tabs.ts";

// All that the next user must not see has "quokka" in it.
const ACCOUNTS = {
  first: { preferred_username: "quokka", name: "Ann Quokka", groups: ["chat-admins"] },
  second: { preferred_username: "bo", name: "Bo Next" },
};

async function signIn(tab, account) {
  await tab.click("Continue with single sign-on");
  await tab.type("[name=account]", account);
  await tab.click("Continue");
  await tab.sees(ACCOUNTS[account].name);
}

async function signOut(tab) {
  await tab.click("Account:");
  await tab.click("Sign out");
  await tab.waitFor(() => location.pathname.startsWith("/session/end"));
}

const assertClean = async (tab) => assertNotMatch(await tab.contents(), /quokka/i);

/** Presses Back. */
async function goBack(tab) {
  const { currentIndex, entries } = await tab.send("Page.getNavigationHistory");
  await tab.send("Page.navigateToHistoryEntry", { entryId: entries[currentIndex - 1].id });
}

testWithChromium("two people use one browser in turn", async (t) => {
  await using chat = await startChatWithSso(ACCOUNTS, { OIDC_LOGOUT: "return" }, {
    stock: true,
  });
  const first = chat.client();
  await signInBySso(first, "first");
  const { id } = await first.say("say quokka plans");
  const elsewhere = `${chat.realm.issuer}/.well-known/openid-configuration`;

  async function step(name, claim) {
    await t.step(name, async () => {
      await using browser = await startBrowser();
      const tab = await browser.open(`${chat.url}/c/${id}`);
      await signIn(tab, "first");
      await tab.sees("quokka plans");
      await claim(browser, tab);
    });
  }

  await step(
    "a hidden tab and a frozen one are emptied, and then follow",
    async (browser, hidden) => {
      await hidden.type("textarea", "quokka draft");
      assertMatch(await hidden.contents(), /quokka draft/);
      const frozen = await browser.open(`${chat.url}/admin/conversations/${id}`);
      await frozen.sees("quokka plans");
      const front = await browser.open(chat.url);
      await hidden.waitFor(() => document.hidden);
      await frozen.send("Page.setWebLifecycleState", { state: "frozen" });

      await signOut(front);
      await front.click("Sign out");
      await hidden.sees("Sign in to Gatehouse");
      await assertClean(hidden);
      await signIn(front, "second");
      await frozen.send("Page.setWebLifecycleState", { state: "active" });
      for (const tab of [hidden, frozen, front]) {
        await tab.sees("Bo Next");
        await assertClean(tab);
      }
      assert(await hidden.run(() => document.hidden));
    },
  );

  await step("Back shows no cached page, title or address of the first", async (browser, tab) => {
    const push = (path) =>
      tab.run(
        (href) =>
          document.body.appendChild(Object.assign(document.createElement("a"), { href })).click(),
        path,
      );
    await push("/admin/users?username=quokka");
    await tab.sees("Signs in by");
    await push(`/admin/conversations/${id}`);
    await tab.sees("quokka plans");
    await tab.send("Page.navigate", { url: elsewhere });

    const other = await browser.open(chat.url);
    await signOut(other);
    await other.click("Sign out");
    await signIn(other, "second");
    await tab.show();
    for (let presses = 0; presses < 3; presses++) {
      await goBack(tab);
      await tab.waitFor(() =>
        location.pathname === "/" && document.body.innerText.includes("Bo Next")
      );
      await assertClean(tab);
    }
  });

  await step("the browser's history list gets no chat's title", async (browser, tab) => {
    const { body: { token } } = await first.call("POST", `/api/conversations/${id}/share`);
    await tab.waitFor(() => document.querySelector("h1").textContent.includes("quokka"));
    const shared = await browser.open(`${chat.url}/s/${token}`);
    await shared.waitFor(() => document.querySelector("h1").textContent.includes("quokka"));
    await shared.waitFor(() => document.title !== "Gatehouse");
    const history = await browser.quitAndReadHistory();
    assertEquals([history.includes("· Gatehouse"), /quokka/i.test(history)], [true, false]);
  });

  await step(
    "a page comes out of the back/forward cache empty, and loads again",
    async (_, tab) => {
      await tab.run(() =>
        addEventListener(
          "pageshow",
          () => document.cookie = `restored=[${document.body.textContent}]`,
        )
      );
      await tab.send("Page.navigate", { url: elsewhere });
      await tab.waitFor((url) => location.href === url, elsewhere);
      await goBack(tab);
      await tab.sees("quokka plans");
      assertEquals(await tab.run(() => document.cookie), "restored=[]");
    },
  );

  await step(
    "the provider asks who it is, even if its own sign-out was skipped",
    async (_, tab) => {
      await signOut(tab);
      await tab.send("Page.navigate", { url: chat.url });
      await signIn(tab, "second");
      await assertClean(tab);
    },
  );

  await step(
    "a tab that was not told of the change writes nothing for the second",
    async (_, tab) => {
      const second = chat.client();
      await signInBySso(second, "second");
      await tab.type("textarea", "quokka draft");
      const value = second.cookies.get("chat_session");
      await tab.send("Network.setCookie", {
        name: "chat_session",
        value,
        url: chat.url,
        httpOnly: true,
      });
      await tab.run(() => document.querySelector("textarea").form.requestSubmit());
      await tab.sees("Bo Next");
      await assertClean(tab);
      assertEquals(await second.get("/api/conversations"), []);
    },
  );

  await step(
    "a login that ended unseen is noticed, and its draft waits for its owner only",
    async (browser, tab) => {
      await tab.type("textarea", "quokka draft");
      for (const account of ["first", "second"]) {
        await browser.open(elsewhere);
        await tab.waitFor(() => document.hidden);
        await chat.command(["user", "logout", "quokka"]);
        await tab.show();
        await tab.sees("You were signed out");
        assertNotMatch(await tab.run(() => document.documentElement.outerHTML), /quokka/i);
        await signIn(tab, account);
        if (account === "second") await assertClean(tab);
        else await tab.waitFor(() => document.querySelector("textarea").value === "quokka draft");
      }
    },
  );
});
