import {
  FINDING_VERDICTS,
  type FindingsDay,
  type FindingsSummary,
  type FindingVerdict,
} from "../api/record.ts";
import { type Database, readItems } from "./database/database.ts";
import { each, type Sql, sql } from "./database/sql.ts";
import { allOf, isOnOrBefore, type Listing, type Span } from "./listing.ts";
import { userSeq } from "./users.ts";

/** Which findings to list. A person is given by their id. */
export interface FindingFilter extends Span {
  person?: string | undefined;
  verdict?: FindingVerdict | undefined;
  cause?: string | undefined;
  scanId?: string | undefined;
}

const FINDING = sql`json_object('seq', seq, 'createdAt', created_at,
  'personId', (SELECT id FROM users WHERE seq = listed.user),
  'personName', (SELECT username FROM users WHERE seq = listed.user),
  'verdict', verdict, 'subject', subject, 'source', source, 'causes', json(causes), 'scanId', scan_id,
  'conversationId', (SELECT c.id FROM messages m JOIN conversations c ON c.seq = m.conversation
    WHERE m.seq = listed.message),
  'messageId', (SELECT id FROM messages WHERE seq = listed.message))`;

/** Each list of causes that occurs. They are few, so this steps from one to the next in the index. */
const CAUSE_LISTS = sql`(
  WITH RECURSIVE lists (list) AS (
    SELECT min(causes) FROM findings
    UNION ALL SELECT (SELECT min(causes) FROM findings WHERE causes > list) FROM lists WHERE list NOT NULL)
  SELECT list FROM lists WHERE list NOT NULL)`;

const VERDICTS = each(FINDING_VERDICTS);

/** The findings that pass a filter. */
export function listFindings(filter: FindingFilter): Listing {
  const { person, verdict, cause } = filter;
  return {
    table: sql`findings`,
    index: indexFor(filter),
    conditions: [
      ...conditionsOf(filter),
      verdict && sql`verdict = ${verdict}`,
      // These two indexes have the verdict before the time, so each verdict's range is read by itself.
      !verdict && (person || cause) ? sql`verdict IN (SELECT value FROM ${VERDICTS})` : undefined,
    ],
    span: filter,
    item: FINDING,
  };
}

/** How many findings pass a filter on each of `days`, by verdict, whatever its dates and verdict. */
export async function summarizeFindings(
  database: Database,
  filter: FindingFilter,
  days: string[],
): Promise<FindingsSummary> {
  const count = countOf(filter, sql`days.value`, sql`verdicts.value`);
  const [counts, causes] = await Promise.all([
    readItems<FindingsDay>(
      database,
      sql`SELECT json_insert(
            (SELECT json_group_object(verdicts.value, (${count})) FROM ${VERDICTS} verdicts),
            '$.day', days.value) AS item
          FROM ${each(days)} days`,
    ),
    readItems<string>(
      database,
      sql`SELECT DISTINCT json_quote(value) AS item FROM ${CAUSE_LISTS}, json_each(list) ORDER BY 1`,
    ),
  ]);
  return { days: counts, causes };
}

/** The query for how many findings of one day and verdict pass the rest of a filter. */
function countOf({ person, cause, scanId }: FindingFilter, day: Sql, verdict: Sql): Sql {
  if (!person && !scanId) {
    return sql`SELECT coalesce(sum(findings), 0) FROM finding_counts
      WHERE day = ${day} AND verdict = ${verdict} AND ${cause ? hasCause(cause) : sql`true`}`;
  }
  const filter = { person, cause, scanId };
  return sql`SELECT count(*) FROM findings INDEXED BY ${indexFor(filter)}
             WHERE verdict = ${verdict} AND ${allOf(conditionsOf(filter))}
      AND created_at >= ${day} AND ${isOnOrBefore(day)}`;
}

function conditionsOf({ person, cause, scanId }: FindingFilter): Listing["conditions"] {
  return [
    person && sql`user = ${userSeq(person)}`,
    cause && hasCause(cause),
    scanId && sql`scan_id = ${scanId}`,
  ];
}

function hasCause(cause: string): Sql {
  return sql`causes IN (SELECT list FROM ${CAUSE_LISTS}, json_each(list) WHERE value = ${cause})`;
}

function indexFor({ person, verdict, cause, scanId }: FindingFilter): Sql {
  if (scanId) return sql`findings_by_scan`;
  if (person) return sql`findings_by_user`;
  if (cause) return sql`findings_by_causes`;
  return verdict ? sql`findings_by_verdict` : sql`findings_by_time`;
}
