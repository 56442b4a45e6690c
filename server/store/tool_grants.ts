import type { Database } from "./database/database.ts";
import { NOW_MS, type Sql, sql } from "./database/sql.ts";
import type { Acting } from "./record.ts";
import { userIdOf } from "./users.ts";

/** Whose grant is meant, and for where. One that was given for another address does not count. */
export interface GrantKey {
  user: number;
  server: string;
  url: string;
}

/** A user's grant at a tool server. Each new connection has a new `id`. */
export interface StoredGrant {
  id: string;
  sealed: string;
}

/** Longer than a refresh can take, with every request timing out. A dead process's lease then lapses. */
const LEASE_MS = 90_000;

const PERSON = userIdOf(sql`user`);

/** The grant, if the user has connected the server. */
export async function readGrant(
  database: Database,
  { user, server, url }: GrantKey,
): Promise<StoredGrant | undefined> {
  const [grant] = await database.read<StoredGrant>(sql`
    SELECT id, sealed FROM tool_grants WHERE user = ${user} AND server = ${server} AND url = ${url}`);
  return grant;
}

/** Keeps a new grant in place of any other, unless the account has been disabled meanwhile. */
export async function saveGrant(acting: Acting, key: GrantKey, sealed: string): Promise<void> {
  const { user, server, url } = key;
  const id = crypto.randomUUID();
  await acting.write(
    sql`INSERT OR REPLACE INTO tool_grants (id, user, server, url, sealed)
        SELECT ${id}, seq, ${server}, ${url}, ${sealed} FROM users
        WHERE seq = ${user} AND NOT disabled`,
    {
      action: "tool.connected",
      personId: PERSON,
      details: { server },
      forEach: sql`FROM tool_grants WHERE id = ${id}`,
    },
  );
}

/** Deletes a user's grant, or only the one with `id`, and gives its sealed tokens. */
export async function deleteGrant(
  acting: Acting,
  { user, server, id }: GrantKey & { id?: string },
  reason: string,
): Promise<string | undefined> {
  const row: Sql = sql`
    FROM tool_grants WHERE user = ${user} AND server = ${server} AND id = coalesce(${id}, id)`;
  const [, [deleted]] = await acting.write<[[], { sealed: string }[]]>(
    { action: "tool.disconnected", personId: PERSON, details: { server, reason }, forEach: row },
    sql`DELETE ${row} RETURNING sealed`,
  );
  return deleted?.sealed;
}

/** Takes the right to refresh a grant, unless it has been refreshed since it was read, or is being. */
export async function beginRefresh(
  database: Database,
  { id, sealed }: StoredGrant,
): Promise<boolean> {
  const [taken] = await database.write<[unknown[]]>(sql`
    UPDATE tool_grants SET refresh_lease = ${NOW_MS}
    WHERE id = ${id} AND sealed = ${sealed}
      AND (refresh_lease IS NULL OR abs(${NOW_MS} - refresh_lease) > ${LEASE_MS})
    RETURNING 1`);
  return taken.length > 0;
}

/** Gives back the right to refresh a grant, with the tokens to keep. */
export async function finishRefresh(
  database: Database,
  { id, sealed }: StoredGrant,
): Promise<void> {
  await database.write(
    sql`UPDATE tool_grants SET sealed = ${sealed}, refresh_lease = NULL WHERE id = ${id}`,
  );
}
