// The accounts that an identity provider vouches for, and those of them that were erased.
import type { ErasedAccount } from "../api/accounts.ts";
import type { Page } from "../api/admin.ts";
import { digest } from "../auth/tokens.ts";
import { foldName } from "../text.ts";
import { changeAccount } from "./account_changes.ts";
import { type Database, readItems, readPage } from "./database/database.ts";
import { type Sql, sql, timestamp } from "./database/sql.ts";
import { deleteProviderLogins } from "./logins.ts";
import type { Acting, Step } from "./record.ts";
import { accountCreated, LOCAL } from "./users.ts";

/** What tells one person from all others, at any provider. */
export interface Person {
  issuer: string;
  subject: string;
}

/** What a provider says of a person. A name that it does not give is `""`. */
export interface Identity extends Person {
  username: string;
  displayName: string;
  email: string;
  isAdmin: boolean;
  isAuditor: boolean;
  groups: string[];
}

const ERASED_ACCOUNTS = sql`
  SELECT json_object('id', id, 'authProvider', issuer, 'erasedAt', erased_at, 'refusedAt', refused_at)
    AS item
  FROM erased_identities ORDER BY coalesce(refused_at, erased_at) DESC, id`;

/** Creates or refreshes a person's account, and gives its id; `undefined` if they were erased. */
export async function saveIdentity(
  acting: Acting,
  identity: Identity,
): Promise<string | undefined> {
  const { issuer, subject, displayName, email, isAdmin, isAuditor, groups } = identity;
  const username = identity.username || subject;
  const newId = crypto.randomUUID();
  const results = await acting.write<{ id: string }[][]>(
    ...changeAccount(isOf(identity), { username, displayName, email, isAdmin, isAuditor, groups }),
    sql`INSERT INTO users (id, provider, subject, username, folded_name, display_name, email,
          is_admin, is_auditor, group_names, created_at)
        SELECT ${newId}, ${issuer}, ${subject}, ${username}, ${foldName(username)},
          ${displayName}, ${email}, ${isAdmin}, ${isAuditor}, ${JSON.stringify(groups)},
          ${timestamp(acting.database.clock)}
        WHERE ${fingerprintOf(identity)} NOT IN (SELECT fingerprint FROM erased_identities)
        ON CONFLICT (provider, subject) DO NOTHING`,
    accountCreated(newId),
    vouch(identity, acting.database.clock.now()),
    sql`SELECT id FROM users WHERE ${isOf(identity)}`,
  );
  return results.at(-1)![0]?.id;
}

/** The steps that bring an account up to date. A refresh may leave names out, so those stay. */
export function updateIdentity({ clock }: Database, identity: Identity): Step[] {
  const { username, displayName, email, isAdmin, isAuditor, groups } = identity;
  const changes = changeAccount(isOf(identity), {
    username: username || undefined,
    displayName: displayName || undefined,
    email: email || undefined,
    isAdmin,
    isAuditor,
    groups,
  });
  return [...changes, vouch(identity, clock.now())];
}

/** Ends the logins of a person whom the provider no longer admits, and lets their keys lapse. */
export async function turnAway(acting: Acting, person: Person, reason: string): Promise<void> {
  await acting.write(vouch(person, null));
  await deleteProviderLogins(acting, person, reason);
}

/** The id of a person's account, if they have one. */
export async function findUserId(database: Database, person: Person): Promise<string | undefined> {
  const [row] = await database.read<{ id: string }>(
    sql`SELECT id FROM users WHERE ${isOf(person)}`,
  );
  return row?.id;
}

/** The statement, if it is a provider's, that keeps an account's person out once it is erased. */
export async function keepOut(database: Database, id: string): Promise<Sql[]> {
  const [person] = await database.read<Person>(
    sql`SELECT provider AS issuer, subject FROM users WHERE id = ${id} AND provider != ${LOCAL}`,
  );
  if (!person) return [];
  return [sql`
    INSERT INTO erased_identities (id, issuer, fingerprint, erased_at)
    VALUES (${id}, ${person.issuer}, ${fingerprintOf(person)}, ${timestamp(database.clock)})
    ON CONFLICT DO NOTHING`];
}

/** Notes that an erased person tried to sign in, and gives the id that their account had. */
export async function noteErasedAttempt(
  database: Database,
  person: Person,
): Promise<string | undefined> {
  const [[row]] = await database.write<[{ id: string }[]]>(sql`
    UPDATE erased_identities SET refused_at = ${timestamp(database.clock)}
    WHERE fingerprint = ${fingerprintOf(person)} RETURNING id`);
  return row?.id;
}

/** Every erased account whose person is kept out, the last erased or refused first. */
export function allErasedAccounts(database: Database): Promise<ErasedAccount[]> {
  return readItems(database, ERASED_ACCOUNTS);
}

/** A page of those accounts. */
export function pageOfErasedAccounts(
  database: Database,
  page: number,
): Promise<Page<ErasedAccount>> {
  const count = sql`SELECT count(*) FROM erased_identities`;
  return readPage(database, page, count, (limit) => sql`${ERASED_ACCOUNTS} ${limit}`);
}

/** The id of the erased account that had this subject, at any provider. */
export async function findErasedId(
  database: Database,
  subject: string,
): Promise<string | undefined> {
  const rows = await database.read<{ id: string; issuer: string; fingerprint: string }>(
    sql`SELECT id, issuer, fingerprint FROM erased_identities`,
  );
  return rows.find(({ issuer, fingerprint }) => fingerprint === fingerprintOf({ issuer, subject }))
    ?.id;
}

/** Lets the person of an erased account sign in again, to a new one. Says whether they were out. */
export async function readmit(acting: Acting, id: string): Promise<boolean> {
  const erased = sql`FROM erased_identities WHERE id = ${id}`;
  const [, deleted] = await acting.write<[[], unknown[]]>(
    { action: "account.readmitted", personId: id, forEach: erased },
    sql`DELETE ${erased} RETURNING 1`,
  );
  return deleted.length > 0;
}

function vouch(person: Person, time: number | null): Sql {
  return sql`UPDATE users SET vouched_at = ${time} WHERE ${isOf(person)}`;
}

function isOf({ issuer, subject }: Person): Sql {
  return sql`provider = ${issuer} AND subject = ${subject}`;
}

/** A digest with no key, because a lost key would let every erased person back in. */
function fingerprintOf({ issuer, subject }: Person): string {
  return digest(JSON.stringify([issuer, subject]));
}
