import { assert, assertEquals } from "@std/assert";
import { paused } from "../../demo/stand_ins/model.ts";
import { assertAccessible } from "../support/accessibility.ts";
import { browserTest, button, link, sees } from "../support/browser.ts";
import { startChat } from "../support/chat.ts";

const MARKUP = `<img src=x>${"x".repeat(80)}`;

browserTest("the doctor on the page", startChat, {
  async "tries everything on request, and shows the same to an auditor"({ chat, signedIn }) {
    const answer = paused([], ["OK"]);
    chat.model.names = ["good", MARKUP];
    chat.model.reply = ({ model }) =>
      model === "good" ? answer() : new Response(null, { status: 401 });
    const admin = await chat.signIn("admin");
    const page = await signedIn(admin, "/admin");
    await link(page, "Doctor").click();
    await sees(page, "Not checked since the server started");
    await assertAccessible(page);
    assertEquals(chat.model.requests.length, 0);

    await button(page, "Run the checks").click();
    await sees(page, "Checking.");
    answer.release();
    await sees(page, "OK: 4. Failed: 1.");
    await sees(
      page.getByRole("listitem").filter({ hasText: MARKUP }),
      "Fix: correct the provider's api_key",
    );
    await assertAccessible(page);

    const auditor = await chat.signIn();
    await admin.call("PATCH", `/api/admin/users/${auditor.me.id}`, { isAuditor: true });
    const other = await signedIn(auditor, "/admin/doctor");
    await sees(other, "OK: 4. Failed: 1.");
    assertEquals(await button(other, "Run the checks").count(), 0);
    assertEquals(chat.model.requests.length, 2);

    await other.setViewportSize({ width: 360, height: 720 });
    const { x, width } = await link(other, "Doctor").boundingBox();
    assert(x + width <= 360, "the tab is off a phone's screen");
  },

  async "says when the server cannot be reached"({ chat, signedIn }) {
    const page = await signedIn(await chat.signIn("admin"), "/admin/doctor");
    await button(page, "Run the checks").waitFor();
    await page.context().setOffline(true);
    await button(page, "Run the checks").click();
    await sees(page.getByRole("alert"), "The server cannot be reached");
  },
});
