import { Fragment, type ReactNode, useState } from 'react';
import { Button } from './button';

/** A stranger's list can be any length, so it shows a stretch at a time. Items are known by position. */
export function Capped<Item>({
  items,
  step = 100,
  children,
}: {
  items: Item[];
  step?: number;
  children(item: Item): ReactNode;
}) {
  const [shown, setShown] = useState(step);
  return (
    <>
      {items.slice(0, shown).map((item, index) => (
        <Fragment key={index}>{children(item)}</Fragment>
      ))}
      {items.length > shown && (
        <Button variant="ghost" className="w-full" onClick={() => setShown(shown * 2)}>
          Show more ({items.length - shown} left)
        </Button>
      )}
    </>
  );
}
