import { useEffect, useState } from "preact/hooks";
import type { ToolChoice, ToolServerOffer } from "../../../api/tools.ts";
import { shownServer } from "../../../conversations/parts.ts";
import { get, messageOf, post, request } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import type { Thread } from "../chat/state/thread.ts";
import { CloseRow } from "../ui/dialog.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";

interface ServerListProps {
  thread: Thread;
  /** Whether the browser has just come back from a server's sign-in without a grant. */
  hasFailed: boolean;
  onClose(): void;
}

/** The user's tool servers: which are on in this conversation, and which have their account. */
export function ServerList({ thread, hasFailed, onClose }: ServerListProps) {
  const servers = useResource<ToolServerOffer[]>("/api/tools");
  const isNew = thread.state.phase === "new";
  const choicePath = `/api/conversations/${thread.id}/tools`;
  const [off, setOff] = useState(isNew ? thread.toolsOff ?? [] : undefined);
  const [error, setError] = useState(hasFailed ? "The server was not connected. Try again." : "");
  const [isBusy, setBusy] = useState(false);

  /** One change at a time, so that the server ends with what is shown. */
  function act(work: () => Promise<unknown>): void {
    if (isBusy) return;
    setBusy(true);
    setError("");
    work().catch((error) => setError(messageOf(error))).finally(() => setBusy(false));
  }

  useEffect(() => {
    if (isNew) return;
    get<ToolChoice>(choicePath).then(({ off }) => setOff(off), (e) => setError(messageOf(e)));
  }, []);

  async function turn(name: string, on: boolean) {
    const next = [...off!.filter((other) => other !== name), ...on ? [] : [name]];
    setOff(next);
    try {
      if (isNew) thread.toolsOff = next;
      else await request("PATCH", choicePath, { body: { off: next } });
    } catch (error) {
      setOff(off);
      throw error;
    }
  }

  async function toggleConnection({ name, connected }: ToolServerOffer) {
    const path = `/api/tools/${name}/connection`;
    if (connected) return request("DELETE", path).finally(servers.reload);
    const body = { conversationId: isNew ? undefined : thread.id };
    const { url } = await post<{ url: string }>(path, body);
    location.assign(url);
  }

  return (
    <div ref={useFocusWithin(servers.data && off !== undefined)} class="form" aria-busy={isBusy}>
      <p>In this conversation, the model may use the servers that are ticked.</p>
      <Loaded resource={servers}>
        {(offers) => (
          <ul class="items">
            {offers.map((server) => (
              <li key={server.name}>
                <label class="checkbox">
                  <input
                    type="checkbox"
                    checked={off?.includes(server.name) === false}
                    disabled={!off}
                    onClick={(event) => isBusy && event.preventDefault()}
                    onChange={({ currentTarget }) =>
                      act(() =>
                        turn(server.name, currentTarget.checked)
                      )}
                  />
                  <span>
                    {shownServer({ server: server.name }) ?? "Tools"}
                    <small>{describe(server)}</small>
                  </span>
                </label>
                {server.connected !== null && (
                  <button
                    type="button"
                    class="button small"
                    onClick={() =>
                      act(() => toggleConnection(server))}
                  >
                    {server.connected ? "Disconnect" : "Connect"}
                    <span class="visually-hidden">{` ${server.name}`}</span>
                  </button>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {error && <Notice tone="danger" role="alert">{error}</Notice>}
      <CloseRow onClose={onClose} />
    </div>
  );
}

function describe({ runsAsUser, connected }: ToolServerOffer): string {
  if (connected === false) return "Needs your own account there";
  if (connected) return "Connected to your account";
  return runsAsUser ? "Acts in your name" : "Shared by all its users";
}
