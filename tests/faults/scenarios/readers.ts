import { assert } from "@std/assert";
import { until } from "../../support/process.ts";
import { audit } from "../audit.ts";
import { assertAnswers } from "../load.ts";
import { send } from "../raw_http.ts";
import { startRig } from "../rig.ts";
import { order } from "../script.ts";

const READERS = 100;
/** More than a socket holds. */
const ANSWER_MEGABYTES = 11;

/** Many readers of one large answer, and none of them reads. */
export async function deafReaders(random) {
  await using rig = await startRig({ CHAT_MAX_ANSWER_CHARACTERS: "4000000" });
  // Each character of padding takes three bytes.
  const padding = 1e6 / 50 / 3 | 0;
  const long = () =>
    order({ pieces: 50 * ANSWER_MEGABYTES, paceMs: random.between(4, 8), padding });

  async function answerUnread(followers) {
    const turn = { id: crypto.randomUUID(), message: long(), text: "" };
    rig.turns.push(turn);
    const body = JSON.stringify({ conversationId: turn.id, message: turn.message });
    const sockets = [await send(rig, "POST /api/chat", body)];
    await until(() => rig.metric("chat_turns_running"), "the turn to begin");
    while (sockets.length <= followers) {
      sockets.push(await send(rig, `GET /api/conversations/${turn.id}/stream`));
    }
    await assertAnswers(rig);
    await rig.idle();
    const [, answer] = await rig.client.messages(turn.id);
    assert(answer?.interrupted === false, "Readers who do not read held an answer up");
    return sockets;
  }

  const first = await answerUnread(0);
  const withOne = await rig.megabytes();
  const sockets = [...first, ...await answerUnread(READERS)];
  const withMany = await rig.megabytes();
  const memory = `${withOne} MB with one reader, ${withMany} MB with ${READERS} more`;
  assert((withMany - withOne) / READERS < ANSWER_MEGABYTES / 2, `Readers hold copies: ${memory}`);

  for (const socket of sockets) socket.close();
  return [memory, await rig.assertNoLeak(1), await audit(rig)];
}
