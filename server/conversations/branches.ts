import type { BranchPage } from "../api/conversations.ts";
import { notFound, Refusal } from "../errors.ts";
import {
  outlineBranch,
  outlineBranchFrom,
  PAGE_MESSAGES,
  type PageOutline,
  readTree,
  switchBranch,
  type TreeNode,
} from "../store/branches.ts";
import type { OwnedId } from "../store/conversations.ts";
import { Conflict, type Database } from "../store/database/database.ts";
import {
  countThatFit,
  type Outline,
  PARTS,
  readMessages,
  type StoredMessage,
} from "../store/messages.ts";
import { restoreMessages, restorePreview } from "./restoring.ts";
import { asOwned } from "./views.ts";

/** The most that one page of messages holds. */
export const PAGE = { messages: PAGE_MESSAGES, bytes: 524_288 };

/** As many of an outline's messages as fit a page, as `prepare` gives them and `view` shows them. */
export async function readMessagePage<More extends unknown[], View>(
  database: Database,
  outline: Outline<More>,
  prepare: (messages: AsyncIterable<StoredMessage>) => AsyncIterable<StoredMessage>,
  view: (message: StoredMessage, ...more: More) => View,
): Promise<{ messages: View[]; hasMore: boolean }> {
  const page = outline.slice(0, countThatFit(outline, PAGE));
  const more = new Map(page.map(([seq, , ...more]) => [seq, more]));
  const messages = await Array.fromAsync(
    prepare(readMessages(database, page, PARTS.all)),
    (message) => view(message, ...more.get(message.seq)!),
  );
  return { messages, hasMore: page.length < outline.length };
}

function readOwnPage(database: Database, outline: PageOutline) {
  return readMessagePage(
    database,
    outline,
    (stored) => restoreMessages(database, stored),
    (message, _id, versions) => asOwned(message, versions),
  );
}

/** The end of the active branch, or the page of it before a message. */
export async function readBranch(
  database: Database,
  id: OwnedId,
  before?: string,
): Promise<BranchPage> {
  const { conversation, outline } = await outlineBranch(database, id, before) ??
    notFound("conversation");
  if (!outline) notFound("message");
  const { messages, hasMore } = await readOwnPage(database, outline);
  return {
    conversation: await restorePreview(database, conversation),
    messages: messages.reverse(),
    hasEarlier: hasMore,
    nextId: before ?? null,
  };
}

/** The page of the active branch that begins with a message. */
export async function readBranchFrom(
  database: Database,
  id: OwnedId,
  from: string,
): Promise<BranchPage> {
  const { conversation, outline } = await outlineBranchFrom(database, id, from) ??
    notFound("conversation");
  const { messages } = await readOwnPage(database, outline);
  const { parentId } = messages[0] ?? notFound("message");
  const [, , nextId = null] = outline[messages.length] ?? [];
  return {
    conversation: await restorePreview(database, conversation),
    messages,
    hasEarlier: parentId !== null,
    nextId,
  };
}

/** Makes the latest branch through a message the active one, unless that has the message already. */
export async function chooseBranch(
  database: Database,
  id: OwnedId,
  messageId: string,
): Promise<void> {
  const tree = await readTree(database, id) ?? notFound("conversation");
  const chosen = tree.nodes.find((node) => node.id === messageId) ?? notFound("message");
  if (chosen.active) return;
  if (tree.busy) throw new Refusal(409, "an answer is being written in this conversation");
  await switchBranch(database, tree, latestLeaf(tree.nodes, chosen).id).catch((error) => {
    throw error instanceof Conflict ? new Refusal(409, "the conversation has just changed") : error;
  });
}

/**
 * The end of the branch that was last added to, below `root`. A retry that gave no text does not
 * count as an addition, as it did not replace the answer that it was meant to.
 */
function latestLeaf(nodes: TreeNode[], root: TreeNode): TreeNode {
  const children = Map.groupBy(nodes, ({ parentId }) => parentId);
  const subtree = new Set([root]);
  for (const { id } of subtree) children.get(id)?.forEach((child) => subtree.add(child));

  let leaf = nodes.findLast((node) => node.listed && subtree.has(node)) ?? root;
  while (children.has(leaf.id)) leaf = children.get(leaf.id)!.at(-1)!;
  return leaf;
}
