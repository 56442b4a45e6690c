// Chat servers that come with the other servers that they use.
import { startRealm } from "../../demo/stand_ins/realm.ts";
import { startScanner } from "../../demo/stand_ins/scanner.ts";
import { startTools, toolClient } from "../../demo/tools.ts";
import { startChat } from "../support/chat.ts";

/** Has closing `chat` close the servers that it uses too. */
export function closingAlso(chat, ...others) {
  const closers = [chat, ...others].map(({ close }) => close);
  return Object.assign(chat, { close: () => Promise.all(closers.map((close) => close())) });
}

/** A chat server with the stand-in tools and scanner. */
export async function startWithToolsAndScanner() {
  const realm = await startRealm({ clients: [toolClient()] });
  const [tools, scanner] = [await startTools(realm), startScanner()];
  const chat = await startChat({ ...tools.env, ...scanner.env });
  return Object.assign(closingAlso(chat, tools, scanner, realm), { scanner });
}
