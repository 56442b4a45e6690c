// The tool servers that a conversation's owner has turned off there.
import { owned, type OwnedId, readOwned } from "./conversations.ts";
import type { Database } from "./database/database.ts";
import { sql, toJson } from "./database/sql.ts";

/** The names of the servers that are off; `undefined` unless the conversation is the user's own. */
export function readToolsOff(database: Database, id: OwnedId): Promise<string[] | undefined> {
  return readOwned(database, id, sql`tools_off`);
}

/** Sets which servers are off. Says whether the user has such a conversation. */
export async function setToolsOff(
  database: Database,
  id: OwnedId,
  off: string[],
): Promise<boolean> {
  const [changed] = await database.write<[unknown[]]>(
    sql`UPDATE conversations AS c SET tools_off = ${toJson(off)} WHERE ${owned(id)} RETURNING 1`,
  );
  return changed.length > 0;
}
