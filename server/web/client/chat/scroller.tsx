import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAddress } from "../router.ts";
import { IconButton } from "../ui/icon.tsx";

const END_SLACK_PX = 40;

/**
 * Stays at the end of growing content until the reader scrolls up, and goes back there when
 * `toEnd` turns true. Starts at the element that the address's fragment names, if there is one.
 */
export function Scroller({ toEnd, children }: { toEnd: boolean; children: ComponentChildren }) {
  const address = useAddress();
  const frame = useRef<HTMLDivElement>(null);
  const position = useRef({ top: 0, pinned: true }).current;
  const [pinned, setPinned] = useState(true);

  function pin(value: boolean) {
    setPinned(position.pinned = value);
  }

  function showEnd() {
    pin(true);
    frame.current!.scrollTop = frame.current!.scrollHeight;
  }

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = frame.current!;
    const distance = scrollHeight - scrollTop - clientHeight;
    if (scrollTop < position.top && distance > 1) pin(false);
    else if (distance < END_SLACK_PX) pin(true);
    position.top = scrollTop;
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => position.pinned && showEnd());
    observer.observe(frame.current!);
    observer.observe(frame.current!.firstElementChild!);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (toEnd) showEnd();
  }, [toEnd]);

  useLayoutEffect(() => {
    const target = document.getElementById(address.hash.slice(1));
    if (!target) return;
    target.scrollIntoView();
    target.animate({ backgroundColor: ["#14b8a633", "transparent"] }, 2500);
    pin(false);
    onScroll();
  }, [address]);

  return (
    <div class="scroller">
      <div ref={frame} role="region" aria-label="Messages" tabIndex={0} onScroll={onScroll}>
        <div class="transcript">{children}</div>
      </div>
      {!pinned && <IconButton icon="down" label="Go to the latest message" onClick={showEnd} />}
    </div>
  );
}
