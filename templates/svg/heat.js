// Takes the place of main.js in a heat map, which has details but no zoom or search.
import { isAlone, root } from './frames.js';
import { startPlacing } from './place.js';
import { finder, selectName, showDetails } from './toolbar.js';

finder.remove();
root.onclick = root.onmousemove = ({ target }) =>
  showDetails(/** @type {Element} */ (target).closest('.fg-heat rect:has(title)') ?? undefined);
addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  const isInUse = isAlone || root.matches(':hover');
  if (isInUse && (ctrlKey || metaKey) && key === 'c' && !`${getSelection()}`) selectName();
});
showDetails();
startPlacing();
