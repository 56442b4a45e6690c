import { type Sql, sql } from "../../database/sql.ts";

const ENTRIES = [
  // An entry names people by id and by name, and refers to no other row, so that it outlasts them.
  // AUTOINCREMENT keeps a removed entry's number from being given again.
  sql`CREATE TABLE record (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL,
    action TEXT NOT NULL,
    actor_kind TEXT NOT NULL,
    actor_id TEXT,
    actor_name TEXT,
    address TEXT,
    request_id TEXT,
    person_id TEXT,
    person_name TEXT,
    target_id TEXT,
    details TEXT NOT NULL,
    hash TEXT
  ) STRICT`,
  // One row: the last entry that has been sealed, its hash, and the last that has been logged.
  sql`CREATE TABLE record_head (sealed INTEGER NOT NULL, hash TEXT NOT NULL, logged INTEGER NOT NULL)`,
  sql`INSERT INTO record_head VALUES (0, '', 0)`,

  // Format 1 kept neither the address nor, once they were erased, the people of a reading.
  sql`INSERT INTO record (created_at, action, actor_kind, actor_id, actor_name,
        person_id, person_name, target_id, details)
      SELECT a.created_at, 'conversation.read', 'login', r.id, r.username,
        o.id, o.username, conversation_id, json_object('part', part)
      FROM admin_reads a LEFT JOIN users r ON r.seq = reader LEFT JOIN users o ON o.seq = owner
      ORDER BY a.seq`,
  sql`DROP TABLE admin_reads`,

  sql`CREATE INDEX record_by_time ON record (created_at)`,
  // Within a day this is in the order of `seq`, which gives each day's first and last number at once.
  sql`CREATE INDEX record_by_day ON record (substr(created_at, 1, 10))`,
  sql`CREATE INDEX record_by_action ON record (action, created_at)`,
  sql`CREATE INDEX record_by_actor ON record (actor_id, created_at) WHERE actor_id NOT NULL`,
  sql`CREATE INDEX record_by_actor_and_action ON record (actor_id, action, created_at)
      WHERE actor_id NOT NULL`,
  sql`CREATE INDEX record_by_person ON record (person_id, created_at, seq, action, actor_id)
      WHERE person_id NOT NULL`,
  sql`CREATE INDEX record_by_target ON record (target_id, created_at) WHERE target_id NOT NULL`,
];

const FINDINGS = [
  // `causes` is a sorted JSON array. `message` is the one that was scanned, and `answer` and
  // `position` are the scan's place in its turn's log. A call with no conversation has none of them.
  sql`CREATE TABLE findings (
    seq INTEGER PRIMARY KEY,
    created_at TEXT NOT NULL,
    user INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    causes TEXT NOT NULL,
    scan_id TEXT,
    message INTEGER,
    answer INTEGER,
    position INTEGER,
    UNIQUE (answer, position)
  )`,
  // A chart of a year would otherwise count every finding. Findings are never changed or removed.
  sql`CREATE TABLE finding_counts (
    day TEXT NOT NULL,
    verdict TEXT NOT NULL,
    causes TEXT NOT NULL,
    findings INTEGER NOT NULL,
    PRIMARY KEY (day, verdict, causes)
  ) WITHOUT ROWID`,
  sql`CREATE TRIGGER count_finding AFTER INSERT ON findings BEGIN
    INSERT INTO finding_counts VALUES (substr(new.created_at, 1, 10), new.verdict, new.causes, 1)
    ON CONFLICT (day, verdict, causes) DO UPDATE SET findings = findings + 1;
  END`,
  // Format 1 kept why a scan failed, but not what one detected.
  sql`INSERT INTO findings
        (created_at, user, verdict, subject, source, causes, scan_id, message, answer, position)
      SELECT p.created_at, user, body ->> 'verdict', body ->> 'subject', 'scanner',
        iif(restricted ->> 'reason' IS NULL, '[]',
          json_array(replace(restricted ->> 'reason', 'TimeoutError 23', 'no answer came in time'))),
        restricted ->> 'scanId',
        iif(body ->> 'subject' = 'prompt',
          (SELECT seq FROM messages WHERE conversation = m.conversation AND id = m.parent), m.seq),
        m.seq, position
      FROM parts p JOIN messages m ON m.seq = p.message JOIN conversations c ON c.seq = m.conversation
      WHERE iif(kind = 'scan', body ->> 'verdict' != 'allowed', false) ORDER BY p.created_at`,

  sql`CREATE INDEX findings_by_time ON findings (created_at)`,
  sql`CREATE INDEX findings_by_day ON findings (substr(created_at, 1, 10))`,
  sql`CREATE INDEX findings_by_verdict ON findings (verdict, created_at)`,
  sql`CREATE INDEX findings_by_causes ON findings (causes, verdict, created_at)`,
  sql`CREATE INDEX findings_by_user ON findings (user, verdict, created_at, seq, causes)`,
  sql`CREATE INDEX findings_by_scan ON findings (scan_id) WHERE scan_id NOT NULL`,
];

/** The record, the findings, auditors and legal holds. It follows the messages' migration. */
export const RECORD: Sql[] = [
  sql`ALTER TABLE users ADD COLUMN is_auditor INTEGER NOT NULL DEFAULT 0`,
  sql`ALTER TABLE users ADD COLUMN on_hold INTEGER NOT NULL DEFAULT 0`,
  sql`CREATE INDEX users_on_hold ON users (seq) WHERE on_hold`,
  sql`ALTER TABLE sessions ADD COLUMN started_at TEXT`,
  sql`ALTER TABLE sessions ADD COLUMN address TEXT`,
  ...ENTRIES,
  ...FINDINGS,
];
