// Reads a picture's frames back from its data attributes and tooltips.
//
// These modules add what a stylesheet cannot do; zoom needs none of them. render/svg/style.c joins
// them in one scope, dropping imports and comments, so each of those has lines to itself.

export const root = /** @type {SVGSVGElement} */ (document.currentScript?.closest('svg'));
export const { dataset } = root;
export const isAlone = root.parentNode === document;

/**
 * @typedef {object} Frame
 * @property {number} depth
 * @property {number[]} weights after and, in a comparison, before
 * @property {string} name
 * @property {number} plot 1 among a sandwich's callers
 * @property {Element} [rect] in a treemap, a frame may have a cell on several screens instead
 */
/**
 * A treemap's cell. It names the frames from `first` up to `named`, and hides those up to `end`.
 * @typedef {{rect: Element, first: number, named: number, end: number}} Cell
 */

/** @param {Element} element @param {string} name */
const numbersIn = (element, name) => element.getAttribute(name)?.split(' ').map(Number);
/** @param {Element} rect */
const tooltipLines = (rect) => (rect.firstChild?.textContent ?? '').split('\n');
/** @param {Element} rect */
const nameOf = (rect) => rect.getAttribute('data-n') ?? tooltipLines(rect)[0].replace(/^(.*) \(.*/s, '$1');
/** @param {string} name */
export const unmarked = (name) => name.replace(/_\[[kjiw]\]$/, '');

/** @type {Frame[]} */
const frames = [];

/** Depth first, each once. */
export function allFrames() {
  if (frames.length) return frames;
  const fields = dataset.diff ? /^(\d+) (\d+ \d+) (.*)/gm : /^(\d+) (\d+) (.*)/gm;
  for (const [, depth, weights, name] of root.querySelector('.fgt')?.textContent?.matchAll(fields) ?? [])
    frames.push({ depth: +depth, weights: weights.split(' ').map(Number), name, plot: 0 });
  root.querySelectorAll('.fgp').forEach((element, plot) => {
    for (const run of element.querySelectorAll('[data-r]')) {
      let [depth, ...weights] = numbersIn(run, 'data-r') ?? [];
      for (const rect of run.querySelectorAll('rect')) {
        weights = numbersIn(rect, 'data-w') ?? weights;
        frames.push({ depth: depth++, weights, name: nameOf(rect), plot, rect });
      }
    }
  });
  return frames;
}

/** @param {Element} rect @returns {Cell} */
function cellOf(rect) {
  const [first = 0, named = 1, hidden = 0] = numbersIn(rect, 'data-c') ?? [0, 0];
  return { rect, first, named: first + named, end: first + named + hidden };
}

export const allCells = () => [...root.querySelectorAll('[data-c]')].map(cellOf);

/**
 * The name, figures and further words of a frame. A header that several share stands for the
 * innermost, unless `frame` is another of them.
 * @param {Element} rect
 * @param {Frame} [frame]
 */
export function describe(rect, frame) {
  const { first, named } = cellOf(rect);
  const chain = named > first ? allFrames().slice(first, named) : [];
  frame ??= chain.at(-1);
  const name = unmarked(frame?.name ?? nameOf(rect));
  const lines = tooltipLines(rect);
  const own = lines.findLast((line) => line.startsWith(`${name} (`));
  const callers = chain.slice(0, chain.indexOf(frame ?? chain[0])).map((each) => unmarked(each.name));
  if (own) {
    const more = chain.length > 1 ? callers.length && `in ${callers.join(' › ')}` : lines.slice(1).join(' | ');
    return { name, shown: name, figures: own.slice(name.length + 1), more: more || '' };
  }
  // Sizes and --nameattr have tooltips of their own, and a long chain's leaves out its middle.
  if (frame && frame !== (chain.at(-1) ?? frame)) return { name, shown: name, figures: '', more: '' };
  return { name, shown: lines[0], figures: lines.slice(1, 3).join(' | '), more: lines.slice(3).join(' | ') };
}
