// The line of details, and the controls of a search.
import { dataset, describe, root } from './frames.js';

/** @import { Frame } from './frames.js' */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElementNS('http://www.w3.org/1999/xhtml', tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

const [nameLine, figuresLine, moreLine] = [make('bdi', { dir: 'ltr' }), make('span'), make('span')];
export const [counter, shareLine] = [make('span'), make('b')];
export const input = make('input', {
  placeholder: 'Search (Ctrl-F)',
  spellcheck: 'false',
  autocapitalize: 'off',
  'aria-label': 'Search by name or regular expression; Enter shows the next match',
});
export const caseButton = make('button', { title: 'Ignore case (Ctrl-I)' }, 'Aa');
export const finder = make('div', {}, input, caseButton);
const details = make('div', { class: 'fgg' }, make('span', {}, nameLine), ' ', figuresLine, ' ', moreLine);
export const toolbar = make('div', { class: 'fgq' }, details, shareLine, ' ', counter, finder);
const isTouch = matchMedia('(pointer: coarse)').matches;
const hint =
  dataset.kind === 'heatmap'
    ? `${isTouch ? 'Tap' : 'Point at'} a cell for its time.${isTouch ? '' : ' Ctrl-C copies it.'}`
    : `${isTouch ? 'Tap' : 'Click'} to zoom, go Back to undo.${isTouch ? '' : ' Ctrl-C copies a name.'}`;
/** The name that Ctrl-C copies. */
let detailedName = '';

/** @param {Element} [rect] @param {Frame} [frame] */
export function showDetails(rect, frame) {
  const about = rect && describe(rect, frame);
  detailedName = about?.name ?? '';
  nameLine.textContent = about ? `${dataset.nameType ?? ''} ${about.shown}`.trim() : '';
  figuresLine.textContent = about?.figures ?? '';
  moreLine.textContent = about?.more ?? hint;
}

/** Selects the name, for the key press to copy. The clipboard API would not work over HTTP. */
export function selectName() {
  if (!detailedName) return;
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const holder = make('input');
  holder.style.cssText = 'flex:none;width:9px;padding:0;margin-left:-17px;opacity:0';
  holder.value = detailedName;
  holder.oncopy = (event) => {
    event.clipboardData?.setData('text/plain', detailedName);
    event.preventDefault();
  };
  toolbar.append(holder);
  holder.focus({ preventScroll: true });
  holder.select();
  setTimeout(() => {
    if (document.activeElement === holder && root.contains(focused)) focused.focus({ preventScroll: true });
    holder.remove();
  });
  moreLine.textContent = 'Copied';
}
