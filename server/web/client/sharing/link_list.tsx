import type { OwnShare, Share } from "../../../api/shares.ts";
import { formatTime } from "../format.ts";
import { CopyButton } from "../ui/copy_button.tsx";
import { RevocableList, type Revocables } from "../ui/revocable_list.tsx";
import { addressOf, countMessages, extrasOf } from "./wording.ts";

/** One person's links. For their owner they lead to the copies, and for others to the conversations. */
export function LinkList<Link extends Share>(links: Revocables<Link>) {
  return (
    <RevocableList
      {...links}
      label="Shared links"
      noun="link"
      nameOf={({ title }) => title}
      consequence={(title) => <>Nobody can open “{title}” by it again.</>}
    >
      {(link) => <LinkItem link={link} />}
    </RevocableList>
  );
}

function LinkItem({ link }: { link: Share | OwnShare }) {
  const { title, messageCount, includes, createdAt, conversationId } = link;
  const address = "token" in link && addressOf(link);
  return (
    <>
      <div>
        {address
          ? <a dir="auto" href={address} target="_blank">{title}</a>
          : <a dir="auto" href={`/admin/conversations/${conversationId}`}>{title}</a>}
        <small>{[countMessages(messageCount), ...extrasOf(includes, true)].join(", ")}</small>
        <small>Shared {formatTime(createdAt)}</small>
      </div>
      {address && <CopyButton text={address} label={`Copy link to ${title}`} />}
    </>
  );
}
