import type { FilePart, TreeMessage } from "../../../../api/messages.ts";
import type { ModelOffer } from "../../../../api/models.ts";
import { textOf } from "../../../../conversations/parts.ts";
import { filesOf } from "../../../../files/parts.ts";
import { FRAME_BYTES, MESSAGES_SHARE, percentRead, shareRoom } from "../../../../files/room.ts";
import { BYTES_PER_TOKEN, promptBudget } from "../../../../prompt_size.ts";

/** The usual size of a system prompt. Only the server knows the real one. */
const SYSTEM_BYTES = 150;

const byteLength = (text: string) => new TextEncoder().encode(text).length;

/** A question that is being written. */
export interface DraftQuestion {
  model: ModelOffer;
  /** The messages that it will follow. */
  earlier: TreeMessage[];
  text: string;
  files: FilePart[];
}

/** A warning, if the model will not get one of a question's files whole. */
export function forecast({ model, earlier, text, files }: DraftQuestion, file: FilePart): string {
  const budget = promptBudget(model) * BYTES_PER_TOKEN;
  const messages = [...earlier.map(({ parts }) => filesOf(parts)), files];
  const question = SYSTEM_BYTES + byteLength(text);
  const history = earlier.reduce((sum, { parts }) => sum + byteLength(textOf(parts)), 0);
  const words = Math.max(question, Math.min(question + history, budget * MESSAGES_SHARE));
  const room = budget - words - messages.flat().length * FRAME_BYTES;
  const read = percentRead(file, shareRoom(messages, room, model.images).get(file));
  if (read === 0) return `${model.label} has no room for this file beside the rest.`;
  return read < 100 ? `Too long for ${model.label}: about the first ${read}% will be read.` : "";
}
