import type { ReactNode } from 'react';
import { isWebUrl } from '#shared/url';

/** Anything but an http(s) address stays text. */
export function Link({ href, children = href }: { href?: string; children?: ReactNode }) {
  if (!href || !isWebUrl(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}
