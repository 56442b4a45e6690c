import { assert, assertEquals } from "@std/assert";
import { registerChat, ssoSettings } from "../../../demo/sso.ts";
import { startRealm } from "../../../demo/stand_ins/realm.ts";
import { systemClock } from "../../../runtime/clock.ts";
import { assertCheck, checkUp, ORIGIN } from "./rig.ts";

for (const stock of [false, true]) {
  Deno.test(`single sign-on at ${stock ? "oidc-provider as it comes" : "a realm like Keycloak's"}`, async (test) => {
    await using realm = await startRealm({ stock });
    registerChat(realm, ORIGIN);
    const check = (env, run) => checkUp({ ...ssoSettings(realm), ...env }, run);

    await test.step("passes when it is right", async () => {
      const checks = await check();
      assertEquals(Object.values(checks).slice(4).map(({ subject, status }) => [subject, status]), [
        ["issuer", "ok"],
        ["sign-in client", "ok"],
        ["redirect address", "ok"],
        ["clock", "ok"],
      ]);
      assertCheck(checks["redirect address"], "ok", `${ORIGIN}/api/auth/callback is not refused`);
    });

    await test.step("fails with a wrong secret, however it is sent", async () => {
      for (const OIDC_CLIENT_AUTH of ["post", "basic"]) {
        const checks = await check({ OIDC_CLIENT_SECRET: "hush", OIDC_CLIENT_AUTH });
        assertCheck(
          checks["sign-in client"],
          "failed",
          "the identity provider",
          "OIDC_CLIENT_SECRET",
        );
        assert(!JSON.stringify(checks).includes("hush"));
      }
    });

    await test.step("names the redirect address to register", async () => {
      const checks = await check({ BASE_URL: "https://chat.example" });
      const fix = "register https://chat.example/api/auth/callback";
      assertCheck(checks["redirect address"], "failed", "refuses to begin", fix);
    });

    await test.step("names the issuer that the provider calls itself", async () => {
      const checks = await check({ OIDC_ISSUER: realm.issuer.replace("127.0.0.1", "localhost") });
      assertCheck(checks.issuer, "failed", `calls itself "${realm.issuer}"`, "set OIDC_ISSUER");
      assertCheck(checks["sign-in client"], "skipped");
      assertCheck((await check({ OIDC_ISSUER: `${realm.issuer}/x` })).issuer, "failed", "404");
    });

    await test.step("fails while the token endpoint does", async () => {
      realm.down = new URL(realm.tokenUrl).pathname;
      const checks = await check().finally(() => realm.down = false);
      assertCheck(checks["sign-in client"], "failed", "503", "token endpoint");
    });

    await test.step("measures the clock against the provider's", async () => {
      const off = (ms) => ({ clock: { ...systemClock, now: () => Date.now() + ms } });
      assertCheck((await check({}, off(-120_000))).clock, "warning", "behind", "NTP");
      assertCheck((await check({}, off(3_600_000))).clock, "failed", "ahead of", "NTP");
    });
  });
}
