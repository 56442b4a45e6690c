import { assertEquals } from "@std/assert";
import { sql } from "../../../server/store/database/sql.ts";
import { findErasedId } from "../../../server/store/identities.ts";
import { createWorld } from "../../support/in_process.ts";

Deno.test("a stored fingerprint keeps its meaning, or an erased person would come back", async () => {
  await using world = await createWorld();
  // The SHA-256 of ["https://id.example","zoë"], in Base64url.
  await world.database.write(sql`
    INSERT INTO erased_identities (id, issuer, fingerprint, erased_at)
    VALUES ('gone', 'https://id.example', 'VCIR0rwqrMWx3wyEymCUDRbTK4Z0G6SYT_2GQnz16Hc', '')`);
  assertEquals(await findErasedId(world.database, "zoë"), "gone");
  assertEquals(await findErasedId(world.database, "zoe"), undefined);
});
