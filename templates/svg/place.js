// Makes room for a heading and a toolbar that wrap, and keeps both in view while the graph scrolls.
import { isAlone, root } from './frames.js';
import { toolbar } from './toolbar.js';

const NARROW = 640;
/** The height that render/svg/document.c leaves for it. */
const TOOLBAR = 34;
const heading = /** @type {SVGGElement} */ (root.querySelector('.fgh'));
const [paper, headingBox] = heading.children;
const headingText = /** @type {HTMLElement} */ (headingBox.firstChild);
const toolbarBox = document.createElementNS(root.namespaceURI, 'foreignObject');
/** @param {Element} element */
const heightOf = (element) => Number(element.getAttribute('height'));
const drawn = { height: heightOf(root), heading: heightOf(headingBox) };
let room = { width: 0, toolbar: 0, more: 0 };

/** The top and bottom of what the window, and every scrolling element around the graph, let show. */
function visibleRange() {
  const page = getComputedStyle(document.documentElement);
  let [top, bottom] = [parseFloat(page.scrollPaddingTop) || 0, innerHeight];
  for (let outer = root.parentElement; outer?.parentElement; outer = outer.parentElement) {
    // The body's overflow is the window's, unless the root has its own.
    if (outer === document.body && page.overflowY === 'visible') break;
    if (getComputedStyle(outer).overflowY === 'visible') continue;
    const inside = outer.getBoundingClientRect().top + outer.clientTop;
    [top, bottom] = [Math.max(top, inside), Math.min(bottom, inside + outer.clientHeight)];
  }
  return [top, bottom];
}

export function place() {
  const offset = root.getBoundingClientRect().top;
  const [top, bottom] = visibleRange().map((y) => y - offset);
  const height = heightOf(root);
  const bar = toolbar.offsetHeight;
  // A tall heading would hide too much, so only its title follows.
  const isBrief = top > 0 && headingText.offsetHeight > (bottom - top) / 5;
  const head = isBrief ? headingText.children[0].clientHeight + 8 : headingText.offsetHeight;
  const headTop = Math.max(0, Math.min(top, height - 3 * bar - head));
  heading.setAttribute('transform', `translate(0 ${headTop})`);
  headingBox.setAttribute('height', `${head}`);
  paper.setAttribute('height', `${headTop && head + 4}`);
  toolbarBox.setAttribute('height', `${bar}`);
  toolbarBox.setAttribute('y', `${Math.min(height, Math.max(bottom, headTop + head + 2 * bar)) - bar}`);
  toolbar.style.background = bottom < height - 1 ? getComputedStyle(paper).fill : '';
}

function fit() {
  const { width } = root.getBoundingClientRect();
  toolbar.classList.toggle('fgq1', width < NARROW);
  // Its room never shrinks at one width, or the graph would shake as the details change.
  const bar = Math.max(width === room.width ? room.toolbar : TOOLBAR, toolbar.offsetHeight);
  const more = Math.max(0, headingText.offsetHeight - drawn.heading);
  const height = drawn.height + more + bar - TOOLBAR;
  // Setting this or the height, even to what it is, has every frame laid out again.
  if (more !== room.more) root.querySelector('.fgy')?.setAttribute('transform', `translate(0 ${more})`);
  room = { width, toolbar: bar, more };
  const wasAtFoot = isAlone && scrollY > 0 && scrollY + innerHeight >= heightOf(root) - 1;
  if (height !== heightOf(root)) root.setAttribute('height', `${height}`);
  if (root.style.height) root.style.height = `${height}px`;
  if (wasAtFoot) scrollTo(0, height);
  // An <object> keeps the shape that these two give it.
  if (isAlone && parent !== window && root.classList.contains('fgf')) root.setAttribute('width', `${innerWidth || 1200}`);
  place();
}

/**
 * By itself, the picture leaves alone any page that embeds it.
 * @param {Element} rect
 */
export function scrollToFrame(rect) {
  if (isAlone) scrollBy(0, rect.getBoundingClientRect().top - innerHeight / 2);
  else rect.scrollIntoView({ block: 'center' });
}

/** Shows the frame that the address names, or else the base. */
export function scrollToStart() {
  const target = root.querySelector(':target');
  const rect = (target?.closest('g') ?? root).querySelector('.fgp rect');
  if (rect && (target || isAlone)) scrollToFrame(rect);
  else if (target && !isAlone) root.scrollIntoView();
}

export function startPlacing() {
  toolbarBox.setAttribute('width', '100%');
  toolbarBox.setAttribute('pointer-events', 'none');
  toolbarBox.append(toolbar);
  root.append(toolbarBox);
  root.classList.add('fgj');
  fit();
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(toolbar);
  observer.observe(headingText);
  // Scroll events of inner elements do not bubble.
  addEventListener('scroll', place, true);
  addEventListener('resize', fit);
  addEventListener('load', place);
  matchMedia('(prefers-color-scheme: dark)').onchange = place;
}
