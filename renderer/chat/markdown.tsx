import clsx from 'clsx';
import { memo, startTransition, useEffect, useMemo, useRef, useState } from 'react';
import ReactMarkdown, { type Components, defaultUrlTransform } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Link } from '../ui/layout';
import { Boundary } from '../ui/states';
import { type Block, BlockSplitter, sourceOf } from './blocks';

const isInlineImage = (url: string) => url.startsWith('data:image/');
const keepUrl = (url: string) => (isInlineImage(url) ? url : defaultUrlTransform(url));

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Loading a remote image would tell its host that the answer was read.
  img: ({ src = '', alt }) =>
    isInlineImage(src) ? <img src={src} alt={alt} /> : <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
};

const plugins = [remarkGfm];

/** In a fast stream a block passes through the view sooner than this, and is not worth parsing. */
const settleMs = 120;

/** Whether an element has stayed near the view. It stays true, so that what was read does not move. */
function useHasBeenNear(initially: boolean) {
  const ref = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(initially);
  useEffect(() => {
    if (near || !ref.current) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new IntersectionObserver(
      (entries) => {
        clearTimeout(timer);
        if (entries.at(-1)?.isIntersecting)
          timer = setTimeout(() => startTransition(() => setNear(true)), settleMs);
      },
      { root: ref.current.closest('[role=log]'), rootMargin: '500px' },
    );
    observer.observe(ref.current);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [near]);
  return [ref, near] as const;
}

const shortLength = 1000;

/** Lists and quotes nested this deep take the parser seconds, so such a block stays plain. */
const deepNesting = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){24}/m;

function estimateHeight(text: string): number {
  return Math.round(Math.max(text.length / 90, text.split('\n').length) * 20);
}

const BlockView = memo(function BlockView({ block, first }: { block: Block; first: boolean }) {
  const { text, fence } = block;
  const [ref, near] = useHasBeenNear(first && text.length < shortLength);
  const plain = <div className={clsx('whitespace-pre-wrap', fence && 'wire')}>{text}</div>;
  return (
    <div
      ref={ref}
      className="markdown"
      style={
        first
          ? undefined
          : { contentVisibility: 'auto', containIntrinsicHeight: `auto ${estimateHeight(text)}px` }
      }
    >
      {near && !deepNesting.test(text) ? (
        <Boundary fallback={plain}>
          <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={keepUrl}>
            {sourceOf(block)}
          </ReactMarkdown>
          {/* Markdown drops the space at a cut, and the words on either side must stay apart. */}
          {text.endsWith(' ') && ' '}
        </Boundary>
      ) : (
        plain
      )}
    </div>
  );
});

/** Text of any length, in the pieces that a reply keeps. HTML in it stays text. */
export function Markdown({ pieces }: { pieces: string[] }) {
  const [splitter] = useState(() => new BlockSplitter());
  const blocks = useMemo(() => splitter.split(pieces), [splitter, pieces]);
  return (
    <div className="-mb-2">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} first={index === 0} />
      ))}
    </div>
  );
}
