// Answers as a model would stream them, one word to a chunk. The same every time.

export const lastWord = 'Finis';

const words = `the of and to in is that for it as with on by an agent task card stream message request
  answer order stock report customer interface between because although quickly returns contains
  schedule warehouse naïve 订单 delivery estimate previous result`.split(/\s+/);

/** Whole numbers below a limit, from a fixed seed. */
function dice() {
  let state = 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

function* prose(roll) {
  const word = () => words[roll(words.length)];
  const marked = [(text) => `**${text}**`, (text) => `*${text}*`, (text) => `\`${text}\``];
  function* sentence(ending) {
    for (let left = 5 + roll(16); left > 0; left--) yield `${marked[roll(80)]?.(word()) ?? word()} `;
    yield word() + ending;
  }
  while (true) {
    if (roll(8) === 0) yield* ['## ', `${word()} `, `${word()}\n\n`];
    for (let left = 1 + roll(5); left > 0; left--) yield* sentence('. ');
    yield* sentence('.\n\n');
    if (roll(6) > 0) continue;
    for (const ending of ['\n', '\n', '\n\n']) yield* ['- ', ...sentence(ending)];
  }
}

function* code(roll) {
  const word = () => words[roll(words.length)];
  yield '```js\n';
  while (true) yield* ['const ', `${word()} `, '= ', `${word()}(`, `${word()}, `, `${roll(1000)});\n`];
}

const kinds = {
  prose: { title: 'Markdown prose', chunks: prose, last: lastWord },
  code: { title: 'one code block', chunks: code, last: `${lastWord}\n\`\`\`` },
};

export const kindNames = Object.keys(kinds);

export function answer(kind, size) {
  const source = kinds[kind].chunks(dice());
  const chunks = Array.from({ length: size - 1 }, () => source.next().value);
  chunks.push(kinds[kind].last);
  return { title: `${size.toLocaleString('en')} chunks of ${kinds[kind].title}`, chunks };
}
