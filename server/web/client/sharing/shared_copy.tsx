import { useMemo } from "preact/hooks";
import type { SharedMessage, SharedPage } from "../../../api/shares.ts";
import { textOf } from "../../../conversations/parts.ts";
import { useLaterPages } from "../api/use_later_pages.ts";
import { useResource } from "../api/use_resource.ts";
import { Parts } from "../chat/messages/parts.tsx";
import { WrittenBy } from "../chat/model_label.tsx";
import { formatTime } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { CopyButton } from "../ui/copy_button.tsx";
import { MoreButton } from "../ui/more_button.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { TopBar } from "../ui/top_bar.tsx";
import { describeLeftOut, extrasOf } from "./wording.ts";

/** A read-only copy of someone's branch. */
export function SharedCopy({ token }: { token: string }) {
  const path = `/api/shared/${token}`;
  const first = useResource<SharedPage>(path);
  return (
    <div class="chat">
      <TopBar screen="Shared copy" title={first.data?.title} />
      {first.status === 404 || first.status === 403
        ? (
          <Empty icon="link" title="This link does not open">
            <p>
              {first.status === 403 ? first.error : "It has ended, or a part of it is missing."}
            </p>
            <a class="button" href="/">Start a new chat</a>
          </Empty>
        )
        : <Loaded resource={first}>{(page) => <Messages path={path} first={page} />}</Loaded>}
    </div>
  );
}

function Messages({ path, first }: { path: string; first: SharedPage }) {
  const { loaded, error, loadLater } = useLaterPages(first, ({ next }) => `${path}?from=${next}`);
  const { messages, next } = loaded;
  const author = first.sharedBy.displayName || first.sharedBy.username;

  return (
    <div class="scroller">
      <div role="region" aria-label="Messages" tabIndex={0}>
        <div class="transcript shared">
          <Contents {...first} />
          {messages.map((message, index) => <Message key={index} {...{ message, author }} />)}
          {error && <Notice tone="danger" role="alert">{error}</Notice>}
          {next !== null && (
            <MoreButton label="Show later messages" edge={next} onMore={loadLater} />
          )}
        </div>
      </div>
    </div>
  );
}

/** Who shared the copy, and what it includes. */
function Contents({ sharedBy, createdAt, includes, leftOut }: SharedPage) {
  const has = ["questions", "answers", ...extrasOf(includes, true)];
  const lacks = [...extrasOf(includes, false), "file contents", "instructions"];
  return (
    <Notice icon="link">
      <p>
        A read-only copy, shared by <bdi>{sharedBy.displayName || sharedBy.username}</bdi>
        {sharedBy.displayName && (
          <>
            {" ("}
            <bdi>{sharedBy.username}</bdi>)
          </>
        )}, {formatTime(createdAt)}.
      </p>
      <p>
        Included: {has.join(", ")}. Not included: {lacks.join(", ")}. {describeLeftOut(leftOut)}
        {" "}
        A name such as [SECRET_1] stands for a masked value.
      </p>
    </Notice>
  );
}

function Message({ message, author }: { message: SharedMessage; author: string }) {
  // Preact skips an element that it has seen, so a new page does not render the earlier ones again.
  return useMemo(
    () =>
      message.role === "user" ? <Question {...message} author={author} /> : <Answer {...message} />,
    [message],
  );
}

function Question({ parts, files, author }: SharedMessage & { author: string }) {
  return (
    <article class="question" aria-label={author}>
      <div class="bubble">
        <p class="verbatim" dir="auto">{textOf(parts)}</p>
      </div>
      {files.map((name, index) => (
        <small key={index}>
          Attached, and not included: <bdi>{name ?? "a file"}</bdi>
        </small>
      ))}
    </article>
  );
}

function Answer({ parts, model, interrupted }: SharedMessage) {
  return (
    <article class="answer" aria-label="Answer">
      <Parts parts={parts} live={false} Text={Markdown} />
      {interrupted && <Notice>This answer ended early.</Notice>}
      <footer>
        <CopyButton text={textOf(parts)} label="Copy answer" />
        <WrittenBy model={model} />
      </footer>
    </article>
  );
}
