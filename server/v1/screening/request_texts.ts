import { argumentsText } from "../../models/tool_calls.ts";
import type { Sample } from "../../scanning/screening.ts";
import { type ChatRequest, isMedia } from "../request.ts";

/** A text of a request. */
export interface RequestText extends Sample {
  /** Whether it is the arguments of an earlier tool call. */
  isJson: boolean;
}

/** Where in a request a value is. */
type Place = Omit<Sample, "text"> & { isKnown: boolean };

/** The fields of a request whose form is known. In any other, a `name` or an `id` could hold anything. */
const KNOWN = /^(model|messages|tools|tool_choice|functions|function_call|response_format)$/;
/** The fields that hold a name or an id, which must reach the provider as it is. */
const NAMES = /^(model|role|type|id|tool_call_id|name)$/;
/** The fields that list names, or that a provider has signed. */
const OPAQUE = /^(required|extra_content|reasoning_details)$/;

/** Every text of a request, in order, in whatever field it is. */
export function textsOf(request: ChatRequest): RequestText[] {
  const texts: RequestText[] = [];
  mapTexts(request, (found) => (texts.push(found), found.text));
  return texts;
}

/** The request with `texts` in place of those that {@link textsOf} gives. */
export function withTexts(request: ChatRequest, texts: string[]): ChatRequest {
  let next = 0;
  return mapTexts(request, () => texts[next++]!);
}

function mapTexts(request: ChatRequest, replace: (text: RequestText) => string): ChatRequest {
  function visit(value: unknown, field: string, place: Place): unknown {
    const { isKnown, ...sample } = place;
    if (typeof value === "string") {
      if (isKnown && NAMES.test(field) || !value.trim()) return value;
      return replace({ ...sample, text: value, isJson: field === "arguments" });
    }
    if (typeof value !== "object" || value === null) return value;
    if (isKnown && OPAQUE.test(field)) return value;
    if (Array.isArray(value)) return value.map((item) => visit(item, "", place));
    const isResult = "role" in value && (value.role === "tool" || value.role === "function");
    const inner = isResult ? { isKnown, subject: "tool_result", tool: "tool" } as const : place;
    return mapFields(value, (item, name) => {
      if (isMedia(value, name)) return item;
      const isCall = field === "function" || field === "function_call";
      if (!isCall || name !== "arguments") return visit(item, name, inner);
      // Arguments that come as an object are read as JSON, where a password shows by its name.
      const json = argumentsText(item);
      const replaced = visit(json, name, inner);
      return replaced === json ? item : replaced;
    });
  }
  return mapFields(
    request,
    (item, field) => visit(item, field, { subject: "prompt", isKnown: KNOWN.test(field) }),
  ) as ChatRequest;
}

function mapFields(object: object, map: (item: unknown, field: string) => unknown): object {
  return Object.fromEntries(
    Object.entries(object).map(([field, item]) => [field, map(item, field)]),
  );
}
