import { useCallback, useLayoutEffect, useRef, useState } from 'react';

const slack = 8;

/** Keeps a scroller at the end of its growing content, for as long as the user is there. */
export function useFollowEnd() {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [away, setAway] = useState(false);

  const setFollowing = useCallback((follow: boolean) => {
    following.current = follow;
    setAway(!follow);
    if (follow) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !content.current) return;
    let lastTop = 0;

    // Growth alone also leaves the end, so only a move upwards counts as the user leaving it.
    const onScroll = () => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < slack;
      if (following.current && !atEnd && element.scrollTop < lastTop) setFollowing(false);
      else if (!following.current && atEnd && element.scrollTop >= lastTop) setFollowing(true);
      lastTop = element.scrollTop;
    };
    // In a fast stream the next jump to the end can come before the wheel's scroll does.
    const onWheel = (event: WheelEvent) => {
      if (event.deltaY < 0 && element.scrollTop > 0) setFollowing(false);
    };
    const observer = new ResizeObserver(() => {
      if (!following.current) return;
      element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    });

    observer.observe(content.current);
    observer.observe(element);
    element.addEventListener('scroll', onScroll);
    element.addEventListener('wheel', onWheel, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onScroll);
      element.removeEventListener('wheel', onWheel);
    };
  }, [setFollowing]);

  return { scroller, content, away, setFollowing };
}
