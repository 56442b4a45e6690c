import { type Sql, sql } from "./database/sql.ts";
import type { Step } from "./record.ts";
import { userIdOf } from "./users.ts";

/** The steps that end the links `s` that meet `which`, with an entry and a returned row for each. */
export function endShares(which: Sql, reason: string): Step[] {
  return [
    {
      action: "share.revoked",
      personId: userIdOf(sql`s.user`),
      targetId: sql`(SELECT id FROM conversations WHERE seq = s.conversation)`,
      details: sql`json_object('link', s.id, 'reason', ${reason})`,
      forEach: sql`FROM shares s WHERE ${which}`,
    },
    sql`DELETE FROM shares AS s WHERE ${which} RETURNING 1`,
  ];
}
