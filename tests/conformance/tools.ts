// The tools that the conformance suite calls by name. Each takes the arguments and the context.
import { setTimeout as sleep } from "node:timers/promises";
import { createRequestStateCodec, inputRequired } from "@modelcontextprotocol/server";

export const requestState = createRequestStateCodec({ key: crypto.randomUUID() });

export const text = (text) => ({ type: "text", text });
export const image = { type: "image", mimeType: "image/png", data: btoa("an image's bytes") };
export const resource = (uri) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Embedded" },
});
export const form = (properties) => ({
  message: "Please fill this in",
  requestedSchema: { type: "object", properties },
});

const answer = (...content) => ({ content });
const report = (value) => answer(text(JSON.stringify(value)));
const string = { type: "string" };
const question = { messages: [{ role: "user", content: text("Hello?") }], maxTokens: 100 };
const titled = [{ const: "a", title: "A" }, { const: "b", title: "B" }];

const elicit = (properties) => async (_, { mcpReq }) =>
  report(await mcpReq.send({ method: "elicitation/create", params: form(properties) }));

/** Asks each round's questions as 2026 does: in results, with the round as signed state. */
const ask = (...rounds) => async (_, { mcpReq }) => {
  let round = mcpReq.requestState()?.round ?? 0;
  if (Object.keys(rounds[round]).every((name) => mcpReq.inputResponses?.[name])) round++;
  if (round === rounds.length) return report(["state-ok", mcpReq.inputResponses]);
  const state = await requestState.mint({ round });
  return inputRequired({ inputRequests: rounds[round], requestState: state });
};
const askName = inputRequired.elicit(form({ name: string }));
const askConfirmation = inputRequired.elicit(form({ ok: { type: "boolean" } }));
const askModel = inputRequired.createMessage(question);
const askRoots = inputRequired.listRoots();

async function inThreeSteps(step) {
  for (const progress of [0, 50, 100]) await Promise.all([step(progress), sleep(50)]);
  return answer(text("Done"));
}
const withLogging = (_, { mcpReq }) => inThreeSteps((step) => mcpReq.log("info", `At ${step}`));

export const TOOLS = {
  test_simple_text: () => answer(text("Hello")),
  test_image_content: () => answer(image),
  test_audio_content: () => answer({ type: "audio", mimeType: "audio/wav", data: btoa("sound") }),
  test_embedded_resource: () => answer(resource("test://embedded-resource")),
  test_multiple_content_types: () => answer(text("Mixed"), image, resource("test://mixed")),
  test_error_handling: () => ({ ...answer(text("Failed on purpose")), isError: true }),
  test_custom_headers: (values) => report(values),
  json_schema_2020_12_tool: (values) => report(values),
  test_tool_with_logging: withLogging,
  test_logging_tool: withLogging,
  test_tool_with_progress: (_, { mcpReq }) =>
    inThreeSteps((progress) =>
      mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken: mcpReq._meta?.progressToken ?? 0, progress, total: 100 },
      })
    ),
  async test_reconnection(_, { http }) {
    http.closeSSE?.();
    await sleep(100);
    return answer(text("Resumed"));
  },

  test_sampling: async (_, { mcpReq }) => report(await mcpReq.requestSampling(question)),
  test_elicitation: elicit({ username: string, email: string }),
  test_elicitation_sep1034_defaults: elicit({
    name: { ...string, default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { ...string, enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: elicit({
    untitledSingle: { ...string, enum: ["a", "b"] },
    titledSingle: { ...string, oneOf: titled },
    legacyEnum: { ...string, enum: ["a", "b"], enumNames: ["A", "B"] },
    untitledMulti: { type: "array", items: { ...string, enum: ["a", "b"] } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  }),

  test_missing_capability: ask({ answer: askModel }),
  test_streaming_elicitation: ask({ user_name: askName }),
  test_input_required_result_elicitation: ask({ user_name: askName }),
  test_input_required_result_sampling: ask({ capital_question: askModel }),
  test_input_required_result_capabilities: ask({ answer: askModel }),
  test_input_required_result_list_roots: ask({ client_roots: askRoots }),
  test_input_required_result_request_state: ask({ confirm: askConfirmation }),
  test_input_required_result_tampered_state: ask({ confirm: askConfirmation }),
  test_input_required_result_multi_round: ask({ step1: askName }, { step2: askName }),
  test_input_required_result_multiple_inputs: ask({
    user_name: askName,
    greeting: askModel,
    client_roots: askRoots,
  }),
};
