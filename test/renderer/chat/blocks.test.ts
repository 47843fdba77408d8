import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BlockSplitter, longestBlock, sourceOf } from '../../../renderer/chat/blocks';

const split = (text: string) => new BlockSplitter().split([text]);
const paragraph = `${'word '.repeat(99)}end.\n\n`;

describe('splitting an answer into blocks', () => {
  it('keeps a short answer whole', () => {
    expect(split('# Title\n\n- a\n\n- b\n')).toEqual([{ text: '# Title\n\n- a\n\n- b\n' }]);
  });

  it('cuts long prose between paragraphs', () => {
    const blocks = split(paragraph.repeat(50));
    expect(blocks.length).toBeGreaterThan(4);
    for (const { text } of blocks) expect(text).toMatch(/^word .*end\.\n\n$/s);
  });

  it('carries an open fence into the next block, and not past its end', () => {
    const blocks = split(`\`\`\`\`js\n${'code\n\n```\n'.repeat(2000)}\`\`\`\`\n\n${paragraph.repeat(30)}`);
    expect(blocks.slice(0, 3).map(({ fence }) => fence)).toEqual([undefined, '````', '````']);
    expect(blocks.at(-1).fence).toBeUndefined();
  });

  it('repeats the head of a long table in each block of it', () => {
    const head = '| a | b |\n| --- | :-: |\n';
    const sources = split(head + '| 1 | 2 |\n'.repeat(1500)).map(sourceOf);
    expect(sources.map((source) => source.startsWith(`${head}| 1`))).toEqual([true, true, true]);
  });

  it('cuts one endless paragraph between words, and never inside a character', () => {
    for (const { text } of split('words '.repeat(5000))) expect(text).toMatch(/^(words )+$/);
    for (const { text } of split(`x${'😀'.repeat(9000)}`)) expect(text).toMatch(/^x?(😀)+$/u);
  });

  it('leaves sealed blocks alone as the text grows, and starts again when it is replaced', () => {
    const splitter = new BlockSplitter();
    const [first] = splitter.split([paragraph.repeat(20)]);
    expect(splitter.split([paragraph.repeat(21), 'more'])[0]).toBe(first);
    expect(splitter.split(['other'])).toEqual([{ text: 'other' }]);
  });

  it('gives the same bounded blocks however the text arrives, and loses nothing', () => {
    const chunk = fc.constantFrom('\n', '\n\n', '```', '~~~\n', '  ', '汉字', paragraph, 'x'.repeat(2500));
    const property = fc.property(fc.array(chunk, { maxLength: 80, size: 'max' }), (chunks) => {
      const splitter = new BlockSplitter();
      const grown = chunks.map((_, index) => splitter.split(chunks.slice(0, index + 1))).at(-1) ?? [];
      expect(grown.map(({ text }) => text).join('')).toBe(chunks.join(''));
      expect(grown).toEqual(split(chunks.join('')));
      for (const { text } of grown) expect(text.length).toBeLessThanOrEqual(longestBlock);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
