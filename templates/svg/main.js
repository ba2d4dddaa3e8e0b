// Ties the pointer, the keys and the address to the details and the search.
import { dataset, isAlone, root } from './frames.js';
import { scrollToFrame, scrollToStart, startPlacing } from './place.js';
import { rectOf, search } from './search.js';
import { caseButton, counter, input, selectName, shareLine, showDetails } from './toolbar.js';

/** @import { Frame } from './frames.js' */

const unzoomedId = root.getAttribute('aria-describedby') ?? '';
// On a page, each picture has parameters of its own.
const [textKey, caseKey] = ['s', 'i'].map((key) => (isAlone ? '' : unzoomedId.slice(0, -1)) + key);
let ignoresCase = false;
/** @type {Frame[]} */
let matches = [];
/** The match that was stepped to, and the zoom that shows it. */
let step = { index: -1, hash: '' };
/** The details stay with a frame that was chosen, until the pointer itself moves. */
let isPinned = false;
let pointerPlace = '';

function endSteps() {
  step = { index: -1, hash: '' };
  counter.textContent = '';
}

function runSearch() {
  const found = search(input.value, ignoresCase);
  matches = found.matches;
  shareLine.textContent = found.share;
  caseButton.setAttribute('aria-pressed', `${ignoresCase}`);
  endSteps();
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  if (location.hash !== step.hash) endSteps();
  if (input.value === (query.get(textKey) ?? '') && ignoresCase === query.has(caseKey)) return;
  input.value = query.get(textKey) ?? '';
  ignoresCase = query.has(caseKey);
  runSearch();
}

function changeSearch() {
  runSearch();
  const url = new URL(location.href);
  for (const [key, value] of [[textKey, input.value], [caseKey, ignoresCase ? '1' : '']]) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  try {
    history.replaceState(history.state, '', url);
  } catch {
    // Some viewers forbid this, so the address must not undo the search either.
    removeEventListener('popstate', readAddress);
  }
}

function toggleCase() {
  ignoresCase = !ignoresCase;
  changeSearch();
}

/** In a treemap, the screen that the cell is on. @param {Element} rect */
function zoomTo(rect) {
  const link = rect.closest('.fgp a');
  const target = rect.closest('.fgv>svg,.fgp [style*="--w"]')?.querySelector(':scope>path');
  return link?.getAttribute('data-fg-zoom') ?? link?.getAttribute('href') ?? `#${target?.id ?? unzoomedId}`;
}

/** Zooms to the next match or the one before. @param {number} way */
function stepToMatch(way) {
  const isFirst = step.index < 0;
  const index = (isFirst && way < 0 ? -1 : step.index + way) + matches.length;
  const frame = matches[index % matches.length];
  const rect = frame && rectOf(frame);
  if (!rect) return;
  step = { index: index % matches.length, hash: zoomTo(rect) };
  // Back then undoes all the steps at once.
  location[isFirst ? 'assign' : 'replace'](new URL(step.hash, location.href));
  scrollToFrame(rect);
  input.focus({ preventScroll: true });
  counter.textContent = `${step.index + 1} of ${matches.length}`;
  isPinned = true;
  showDetails(rect, frame);
}

/** @param {Event} event */
const rectAt = ({ target }) => /** @type {Element} */ (target).closest('.fgp rect,.fgv rect') ?? undefined;

/** @param {MouseEvent} event */
function followPointer(event) {
  const place = `${event.clientX} ${event.clientY}`;
  isPinned &&= place === pointerPlace || !pointerPlace;
  pointerPlace = place;
  if (!isPinned) showDetails(rectAt(event));
}

/**
 * A click on a frame with a link of its own follows the link, and a Ctrl-click zooms.
 * @param {MouseEvent} event
 */
function handleClick(event) {
  const rect = rectAt(event);
  if (rect) {
    isPinned = true;
    showDetails(rect);
  }
  const hash = rect?.closest('a')?.getAttribute('data-fg-zoom');
  if (!hash || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  location.hash = hash;
}

/** A link holds a whole column of frames, so only the keyboard's focus tells which is meant. @param {Event} event */
function followFocus({ target }) {
  const rect = /** @type {Element} */ (target).closest('a:focus-visible')?.querySelector('rect');
  if (!rect) return;
  isPinned = true;
  showDetails(rect);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  // On a page, the keys belong to the graph only while it is in use.
  if (!isAlone && !root.matches(':hover,:focus-within')) return;
  const key = (event.ctrlKey || event.metaKey ? '^' : '') + `${event.key}`.toLowerCase();
  const isTyping = event.target === input;
  const hasSelection = isTyping ? input.selectionStart !== input.selectionEnd : `${getSelection()}`;
  if (key === '^c' && !hasSelection) selectName();
  if (key === '^f' || (key === 'f3' && !input.value)) {
    input.focus({ preventScroll: true });
    input.select();
  } else if (key === '^i') {
    toggleCase();
  } else if (key === 'f3' || (key === 'enter' && isTyping)) {
    stepToMatch(event.shiftKey ? -1 : 1);
  } else if (key === 'escape' && input.value) {
    input.value = '';
    changeSearch();
  } else {
    return;
  }
  event.preventDefault();
}

if (dataset.searchColor) root.style.setProperty('--fg-match', dataset.searchColor);
input.oninput = changeSearch;
caseButton.onclick = toggleCase;
root.onmouseover = root.onmousemove = followPointer;
root.onmouseleave = () => isPinned || showDetails();
root.onclick = handleClick;
root.addEventListener('focusin', followFocus);
addEventListener('keydown', handleKey);
addEventListener('popstate', readAddress);
showDetails();
runSearch();
readAddress();
startPlacing();
scrollToStart();
// The browser finds the target only once it has the whole page.
addEventListener('load', () => setTimeout(() => root.querySelector(':target') && scrollToStart()));
