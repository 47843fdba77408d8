import clsx from 'clsx';
import {
  type CSSProperties,
  memo,
  startTransition,
  useDeferredValue,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import ReactMarkdown, { type Components, defaultUrlTransform } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Boundary } from '../ui/boundary';
import { Link } from '../ui/link';
import { type Block, BlockSplitter, sourceOf } from './blocks';

const isInlineImage = (url: string) => url.startsWith('data:image/');
const keepUrl = (url: string) => (isInlineImage(url) ? url : defaultUrlTransform(url));

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Loading a remote image would tell its host that the answer was read.
  img: ({ src = '', alt }) =>
    isInlineImage(src) ? <img src={src} alt={alt} /> : <Link href={src}>Image: {alt || src}</Link>,
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children, start }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
};

const plugins = [remarkGfm];

/** In a fast stream a block passes through the view sooner than this, and is not worth parsing. */
const settleMs = 120;

/** Reports as the element comes near the view or leaves it, until the returned function is called. */
function watchNearness(element: Element, report: (near: boolean) => void): () => void {
  const observer = new IntersectionObserver((entries) => report(entries.at(-1)?.isIntersecting ?? false), {
    root: element.closest('[role=log]'),
    rootMargin: '500px',
  });
  observer.observe(element);
  return () => observer.disconnect();
}

/** Whether an element has stayed near the view. It stays true, so that what was read does not move. */
function useHasBeenNear(initially: boolean, watching: boolean) {
  const ref = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(initially);
  useEffect(() => {
    if (near || !watching || !ref.current) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = watchNearness(ref.current, (isNear) => {
      clearTimeout(timer);
      if (isNear) timer = setTimeout(() => startTransition(() => setNear(true)), settleMs);
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [near, watching]);
  return [ref, near] as const;
}

const shortLength = 1000;

/** Lists and quotes nested this deep take the parser seconds, so such a block stays plain. */
const deepNesting = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){24}/m;

function estimateHeight(text: string): number {
  let lines = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return Math.round(Math.max(text.length / 90, lines) * 20);
}

/** The browser lays such an element out only when it is near the view. */
function laidOutWhenNear(blocks: Block[]): CSSProperties {
  const height = blocks.reduce((sum, { text }) => sum + estimateHeight(text), 0);
  return { contentVisibility: 'auto', containIntrinsicHeight: `auto ${height}px` };
}

interface BlockProps {
  block: Block;
  first: boolean;
  watching: boolean;
}

const BlockView = memo(function BlockView({ block, first, watching }: BlockProps) {
  const { text, fence } = block;
  const [ref, near] = useHasBeenNear(first && text.length < shortLength, watching);
  const plain = <div className={clsx('whitespace-pre-wrap', fence ? 'wire' : 'prose-lines')}>{text}</div>;
  return (
    <div ref={ref} className="markdown" style={first ? undefined : laidOutWhenNear([block])}>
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

const blocksPerSection = 32;

/** Each watched element costs time in every frame, so blocks are watched only while their section is near. */
const Section = memo(
  function Section({ blocks, first, last }: { blocks: Block[]; first: boolean; last: boolean }) {
    // The middle of a long answer is filled in afterwards, a little at a time.
    const isFilled = useDeferredValue(true, first || last);
    const ref = useRef<HTMLDivElement>(null);
    const [near, setNear] = useState(first);
    useEffect(() => (ref.current ? watchNearness(ref.current, setNear) : undefined), []);
    return (
      <div ref={ref} style={first ? undefined : laidOutWhenNear(blocks)}>
        {isFilled &&
          blocks.map((block, index) => (
            <BlockView key={index} block={block} first={first && index === 0} watching={near} />
          ))}
      </div>
    );
  },
  // Blocks change only from the end.
  (before, after) => before.blocks.at(-1) === after.blocks.at(-1),
);

/** Text of any length, in the pieces that a reply keeps. HTML in it stays text. */
export function Markdown({ pieces }: { pieces: string[] }) {
  const [splitter] = useState(() => new BlockSplitter());
  const blocks = useMemo(() => splitter.split(pieces), [splitter, pieces]);
  const sections = Array.from({ length: Math.ceil(blocks.length / blocksPerSection) }, (_, index) =>
    blocks.slice(index * blocksPerSection, (index + 1) * blocksPerSection),
  );
  return (
    <div className="-mb-2">
      {sections.map((section, index) => (
        <Section key={index} blocks={section} first={index === 0} last={index === sections.length - 1} />
      ))}
    </div>
  );
}
