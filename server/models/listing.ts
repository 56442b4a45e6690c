import * as v from "valibot";
import { readBody } from "../../runtime/body.ts";
import { InferenceError } from "./failure.ts";
import { isForChat } from "./quirks.ts";

const MAX_LIST_BYTES = 8_388_608;

const unknown = v.optional(v.unknown());
const entries = v.array(v.object({
  id: v.string(),
  type: unknown,
  capabilities: v.fallback(
    v.optional(v.object({ completion_chat: unknown, chat_completion: unknown })),
    undefined,
  ),
}));
// Together sends the bare list, and Ollama `null` while it has no model.
const listSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([entries, v.object({ data: v.nullable(entries, []) })]),
  v.transform((list) => Array.isArray(list) ? list : list.data),
);

/** The names of the chat models in a provider's response from `/models`. */
export async function readChatModels(provider: string, response: Response): Promise<string[]> {
  const body = await readBody(response, MAX_LIST_BYTES).catch(() => {
    throw new InferenceError("the connection to the provider broke");
  });
  const list = v.safeParse(listSchema, new TextDecoder().decode(body));
  if (list.success) return list.output.filter(isForChat).map(({ id }) => id);
  throw new InferenceError("the provider's list of models is malformed", {
    provider,
    status: response.status,
    diagnosis: {
      kind: "setup",
      fix: "correct its url, which usually ends in /v1, or name its models",
      settings: "INFERENCE_BASE_URL, INFERENCE_MODEL",
    },
  });
}
