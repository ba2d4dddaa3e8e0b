// The sheet of keys and gestures.
import { block, button, element } from './dom.js';

/** @type {[string, [string, string][]][]} */
const SHORTCUTS = [
    [
        'Everywhere',
        [
            ['1 … 9', 'Switch view'],
            ['/', 'Search by text or regular expression'],
            ['n N', 'Next, previous match'],
            ['b', 'Top-down or bottom-up'],
            ['f', 'Flame or icicle'],
            ['p l', 'Fold pass-through, dependency frames'],
            ['x', 'Compare the range with the rest'],
            ['?', 'This sheet'],
        ],
    ],
    [
        'On a frame or row',
        [
            ['m', 'Its menu, as a right click opens'],
            ['F', 'Focus: keep only its stacks'],
            ['D', 'Drop its stacks'],
            ['H', 'Hide it, and keep its weight'],
            ['R', 'Fold recursion'],
            ['c', 'Copy the name'],
            ['o', 'Open callers and callees'],
            ['L', 'Open its lines, if the page has them'],
        ],
    ],
    [
        'Graphs',
        [
            ['← → ↑ ↓', 'Move between frames'],
            ['Enter', 'Zoom to the frame, as a click does'],
            ['+ -', 'Zoom, as Ctrl + wheel or a pinch does'],
            ['w a s d', 'Pan, as dragging does'],
            ['0 Esc', 'Show everything'],
            ['r', 'Select the time that is in view'],
        ],
    ],
    [
        'Heat map',
        [
            ['← → ↑ ↓', 'Move between cells'],
            ['Enter', 'Start a range, and end it'],
        ],
    ],
    [
        'Tables',
        [
            ['↑ ↓', 'Move between rows'],
            ['← →', 'Close, open a call'],
            ['*', 'Open all below'],
        ],
    ],
];

export function makeHelp() {
    const sections = SHORTCUTS.map(([title, keys]) => {
        const entries = keys.flatMap(([names, meaning]) => [
            element(
                'dt',
                {},
                ...names.split(' ').map((name) => (name === '…' ? name : element('kbd', {}, name))),
            ),
            element('dd', {}, meaning),
        ]);
        return element('section', {}, element('h3', {}, title), element('dl', {}, ...entries));
    });
    const heading = block(
        'top',
        element('h2', { id: 'help-title' }, 'Keyboard shortcuts'),
        button('Close', () => dialog.close()),
    );
    const dialog = element(
        'dialog',
        { class: 'help', 'aria-labelledby': 'help-title' },
        element('div', {}, heading, block('sections', ...sections)),
    );
    dialog.addEventListener('click', (event) => event.target === dialog && dialog.close());
    return dialog;
}
