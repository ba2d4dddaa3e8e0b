// Finds and marks the frames whose names match, and says how much they weigh.
import { allCells, allFrames, dataset, root, unmarked } from './frames.js';

/** @import { Frame } from './frames.js' */

/**
 * Text is found as it is, and as a pattern if it is one.
 * @param {string} text
 * @param {boolean} ignoresCase
 */
function compile(text, ignoresCase) {
  const flags = ignoresCase ? 'i' : '';
  const patterns = [new RegExp(text.replace(/[^\w\s]/g, '\\$&'), flags)];
  try {
    patterns.push(new RegExp(text, flags));
  } catch {
    // Such as `operator(`.
  }
  return (/** @type {string} */ name) => name === text || patterns.some((each) => each.test(unmarked(name)));
}

/** @param {number} weight @param {number} total */
function percentText(weight, total) {
  const percent = (100 * weight) / total || 0;
  const isExact = !dataset.leftOut || percent >= 100;
  return isExact ? `${percent.toFixed(1)}%` : `at least ${(Math.floor(percent * 10 + 1e-9) / 10).toFixed(1)}%`;
}

/**
 * The share of the total under a match, counting a match inside another once. The halves of a
 * sandwich hold the same samples, so their shares cannot be added.
 * @param {Set<Frame>} matches
 */
function shareText(matches) {
  const sums = [[0, 0], [0, 0]];
  let outer = { depth: Infinity, plot: 0 };
  let isAllMiddle = false;
  for (const frame of allFrames()) {
    if (frame.plot === outer.plot && frame.depth > outer.depth) continue;
    outer = matches.has(frame) ? frame : { depth: Infinity, plot: 0 };
    if (outer !== frame) continue;
    frame.weights.forEach((weight, side) => (sums[frame.plot][side] += weight));
    isAllMiddle ||= frame.depth === 1 && frame.weights[0] === Number(dataset.total);
  }
  const [callees, callers] = sums.map(([after, before]) => {
    const later = percentText(after, Number(dataset.total)) + (dataset.diff ? ' of after' : '');
    return dataset.beforeTotal ? `${percentText(before, +dataset.beforeTotal)} of before, ${later}` : later;
  });
  if (dataset.kind !== 'sandwich' || isAllMiddle) return callees;
  const halves = [`${callees} in callees`, `${callers} in callers`].filter((_, plot) => sums[plot].some(Boolean));
  return halves.reverse().join('; ') || callees;
}

/** @param {Set<Frame>} matches */
function mark(matches) {
  for (const rect of root.querySelectorAll('.fgm,.fgi')) rect.classList.remove('fgm', 'fgi');
  if (!matches.size) return;
  for (const { rect } of matches) rect?.classList.add('fgm');
  const before = [0];
  for (const frame of allFrames()) before.push(before[before.length - 1] + Number(matches.has(frame)));
  for (const { rect, first, named, end } of allCells()) {
    if (before[named] > before[first]) rect.classList.add('fgm');
    else if (before[end] > before[named]) rect.classList.add('fgi');
  }
}

/** @param {string} text @param {boolean} ignoresCase */
export function search(text, ignoresCase) {
  const isMatch = compile(text, ignoresCase);
  const matches = new Set(text ? allFrames().filter(({ depth, name }) => depth > 0 && isMatch(name)) : []);
  mark(matches);
  return { matches: [...matches], share: text && `Matched: ${shareText(matches)}` };
}

/**
 * Where a frame is drawn. In a treemap, later screens are zoomed further in.
 * @param {Frame} frame
 */
export function rectOf(frame) {
  const index = allFrames().indexOf(frame);
  const cells = allCells().filter(({ first, end }) => first <= index && index < end);
  return frame.rect ?? (cells.findLast(({ named }) => index < named) ?? cells.at(-1))?.rect;
}
