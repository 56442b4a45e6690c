import { useState } from "preact/hooks";
import { type Check, CHECK_STATUSES, type Checkup, summarize } from "../../../api/doctor.ts";
import { connectionLost, messageOf, request } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import { formatTime } from "../format.ts";
import { useSession } from "../session.ts";
import { Empty, Loaded, Notice } from "../ui/states.tsx";

const PATH = "/api/admin/doctor";
const TONES = { ok: "accent", warning: "warning", failed: "danger", skipped: "" };
/** The server answers within a minute, so a longer silence is a dead connection. */
const PATIENCE_MS = 70_000;

/** The last checkup, and the way to make another. Opening the screen tries nothing. */
export function Doctor() {
  const kept = useResource<{ last: Checkup | null }>(PATH);
  return <Loaded resource={kept}>{({ last }) => <Checkups last={last} />}</Loaded>;
}

function Checkups({ last }: { last: Checkup | null }) {
  const { me } = useSession();
  const [checkup, setCheckup] = useState(last);
  const [isRunning, setRunning] = useState(false);
  const [error, setError] = useState("");

  async function run() {
    if (isRunning) return;
    setRunning(true);
    setError("");
    try {
      const response = await request("POST", PATH, { signal: AbortSignal.timeout(PATIENCE_MS) });
      setCheckup(await response.json().catch(connectionLost));
    } catch (error) {
      setError(messageOf(error));
    }
    setRunning(false);
  }

  return (
    <>
      <div class="toolbar">
        {me.isAdmin && (
          <button type="button" class="button primary" aria-disabled={isRunning} onClick={run}>
            Run the checks
          </button>
        )}
        <p role="status">
          {isRunning
            ? "Checking. This can take up to a minute."
            : checkup && `Checked ${formatTime(checkup.checkedAt)}. ${summarize(checkup.checks)}`}
        </p>
      </div>
      {error && <Notice tone="danger" role="alert">{error}</Notice>}
      {checkup
        ? (
          <ul class="checks" aria-label="Checks" aria-busy={isRunning}>
            {checkup.checks.map((check, index) => <CheckLine key={index} {...check} />)}
          </ul>
        )
        : (
          <Empty icon="gauge" title="Not checked since the server started">
            <p>
              An administrator can have the server try its database, models, sign-in, tool servers
              and scanner. That changes nothing, and costs a few tokens for each model.
            </p>
          </Empty>
        )}
    </>
  );
}

function CheckLine({ subject, status, detail, fix }: Check) {
  return (
    <li>
      <span class={`badge ${TONES[status]}`}>{CHECK_STATUSES[status]}</span>
      <b>{subject}</b>
      <div>
        <p>{detail}</p>
        {fix && (
          <p>
            <b>Fix:</b> {fix}
          </p>
        )}
      </div>
    </li>
  );
}
