import type { Account } from "../api/accounts.ts";
import type { Page } from "../api/admin.ts";
import { foldName } from "../text.ts";
import { type Database, readItems, readPage } from "./database/database.ts";
import { jsonBoolean, type Sql, sql, timestamp } from "./database/sql.ts";
import { bestNameFirst, nameContains } from "./name_search.ts";
import type { Act, Acting } from "./record.ts";

/** A local account, as a password is checked against it. */
export interface Credentials {
  id: string;
  passwordHash: string;
  disabled: 0 | 1;
}

/** What a new account is. Each is `false` unless given. */
export type Roles = Partial<Pick<Account, "isAdmin" | "isAuditor" | "isServiceAccount">>;

/** The `authProvider` of accounts that sign in by password. An issuer is always a URL. */
export const LOCAL = "local";

const RIGHTS_FIELDS = sql`'username', username,
  'isAdmin', ${jsonBoolean(sql`is_admin`)}, 'isAuditor', ${jsonBoolean(sql`is_auditor`)},
  'isServiceAccount', ${jsonBoolean(sql`is_service`)}, 'disabled', ${jsonBoolean(sql`disabled`)},
  'onHold', ${jsonBoolean(sql`on_hold`)}, 'groups', json(group_names),
  'dailyTokens', daily_tokens, 'monthlyBudget', monthly_budget`;

/** What the record shows of a row of `users`. */
export const RIGHTS: Sql = sql`json_object(${RIGHTS_FIELDS})`;

/** A row of `users` as an {@link Account}. */
export const ACCOUNT: Sql = sql`json_object('id', id, ${RIGHTS_FIELDS},
  'displayName', display_name, 'email', email, 'authProvider', provider, 'createdAt', created_at)`;

/** The `seq` of the user with this id. */
export function userSeq(id: string): Sql {
  return sql`(SELECT seq FROM users WHERE id = ${id})`;
}

/** The id of the user with this `seq`. */
export function userIdOf(seq: Sql): Sql {
  return sql`(SELECT id FROM users WHERE seq = ${seq})`;
}

/** The act of creating the account with this id, if the write has created it. */
export function accountCreated(id: string): Act {
  return {
    action: "account.created",
    personId: id,
    details: sql`json_object('after', ${RIGHTS})`,
    forEach: sql`FROM users WHERE id = ${id}`,
  };
}

/** Creates a local account. Gives `undefined` when the name is taken. */
export async function insertLocalUser(
  acting: Acting,
  { username, passwordHash, ...roles }: Roles & { username: string; passwordHash: string },
): Promise<Account | undefined> {
  const { isAdmin = false, isAuditor = false, isServiceAccount = false } = roles;
  const id = crypto.randomUUID();
  const folded = foldName(username);
  const [[row]] = await acting.write<[{ item: string }[]]>(
    sql`INSERT INTO users (id, provider, subject, username, folded_name, password_hash,
          is_admin, is_auditor, is_service, created_at)
        VALUES (${id}, ${LOCAL}, ${folded}, ${username}, ${folded}, ${passwordHash},
          ${isAdmin}, ${isAuditor}, ${isServiceAccount}, ${timestamp(acting.database.clock)})
        ON CONFLICT DO NOTHING RETURNING ${ACCOUNT} AS item`,
    accountCreated(id),
  );
  return row && JSON.parse(row.item);
}

/** What a password login needs to know of the local account with this name. */
export async function findCredentials(
  database: Database,
  username: string,
): Promise<Credentials | undefined> {
  const [row] = await database.read<Credentials>(sql`
    SELECT id, password_hash AS passwordHash, disabled FROM users
    WHERE provider = ${LOCAL} AND subject = ${foldName(username)}`);
  return row;
}

/** The account with this id. */
export async function findAccount(database: Database, id: string): Promise<Account | undefined> {
  return (await findUser(database, id))?.account;
}

/** The `seq` of the user with this id, and their account. */
export async function findUser(
  database: Database,
  id: string,
): Promise<{ user: number; account: Account } | undefined> {
  const query = sql`
    SELECT json_object('user', seq, 'account', ${ACCOUNT}) AS item FROM users WHERE id = ${id}`;
  return (await readItems<{ user: number; account: Account }>(database, query))[0];
}

/** Every account, by name. */
export function allAccounts(database: Database): Promise<Account[]> {
  return readItems(database, sql`SELECT ${ACCOUNT} AS item FROM users ORDER BY folded_name`);
}

/** Whether there is any account. */
export async function hasUsers(database: Database): Promise<boolean> {
  return (await database.read(sql`SELECT 1 FROM users LIMIT 1`)).length > 0;
}

/** A page of the accounts that have `namePart` in their name. */
export function pageOfAccounts(
  database: Database,
  page: number,
  namePart: string,
): Promise<Page<Account>> {
  const matching = sql`FROM users WHERE ${nameContains(namePart)}`;
  return readPage(
    database,
    page,
    sql`SELECT count(*) ${matching}`,
    (limit) =>
      sql`SELECT ${ACCOUNT} AS item ${matching} ORDER BY ${bestNameFirst(namePart)} ${limit}`,
  );
}
