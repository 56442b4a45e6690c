import { assert, assertEquals } from "@std/assert";
import { until } from "../../support/process.ts";
import { audit } from "../audit.ts";
import { assertAnswers, takeTurn } from "../load.ts";
import { startRig } from "../rig.ts";
import { BAD_ENDINGS, obey, order, orderIn } from "../script.ts";

const COUNTLESS = 1e9;

const neverEnds = ({ pieces, ending }) =>
  pieces === COUNTLESS || /stall|keep-alives|no headers|endless/.test(ending);

/** Replies that stall, break or never end. Each must fail alone, and be hung up on. */
export async function badBackend(random, quick) {
  await using rig = await startRig({
    INFERENCE_FIRST_TOKEN_SECONDS: "3",
    INFERENCE_STALL_SECONDS: "2",
    CHAT_MAX_TURN_SECONDS: "6",
  });
  // Headers that are held back come in the end, to show whether anyone is still waiting for them.
  const lateHeaders = Promise.withResolvers();
  rig.model.reply = async (body) => {
    if (orderIn(body).ending === "no headers") await lateHeaders.promise;
    return obey(body);
  };

  const rounds = quick ? 1 : 8;
  let failed = 0;
  let faults;
  for (let round = 0; round < rounds; round++) {
    faults = [
      ...BAD_ENDINGS.flatMap((ending) => [
        { ending, pieces: 0 },
        { ending, pieces: random.between(1, 20), paceMs: random.between(1, 20) },
      ]),
      { pieces: COUNTLESS, paceMs: 1, padding: 1_000 },
      { pieces: COUNTLESS, paceMs: 200 },
    ];
    await Promise.all(faults.map(async (fault) => {
      const turn = await takeTurn(rig, order(fault));
      assert(turn.error && !turn.done, `No error for ${turn.message}`);
      failed++;
      await assertAnswers(rig, turn.id);
    }));
  }

  lateHeaders.resolve();
  const endless = rig.model.requests.filter((request) => neverEnds(orderIn(request)));
  await until(
    () => endless.every(({ aborted }) => aborted),
    "the backend to be hung up on",
  );
  assertEquals(rig.server.stderr, "");
  return [`${failed} bad replies`, await rig.assertNoLeak(faults.length), await audit(rig)];
}
