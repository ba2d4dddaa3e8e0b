// The menu of a frame or a row.
import { clamp, element, fill } from './dom.js';

/** @import { App } from './app.js' */
/** @typedef {{key: string, text: string, run: () => void}} Action */

/** @param {App} app @param {number} frame @returns {Action[]} */
function actionsOn(app, frame) {
    const { inspector, report, slice } = app;
    const unfolds = slice.filter.folds.includes('recursion');
    const sandwich = {
        key: 'o',
        text: report.analysis.nouns.sandwich,
        run: () => inspector.openSandwich(frame),
    };
    const lines = { key: 'L', text: 'Its lines', run: () => inspector.openLines(frame) };
    return [
        { key: 'F', text: 'Focus on it', run: () => app.reshape('focus', frame) },
        { key: 'D', text: 'Drop its stacks', run: () => app.reshape('ignore', frame) },
        { key: 'H', text: 'Hide it, and keep its weight', run: () => app.reshape('hide', frame) },
        {
            key: 'R',
            text: unfolds ? 'Unfold recursion' : 'Fold recursion',
            run: () => app.toggleFold('recursion'),
        },
        ...(report.analysis.functions[frame] ? [sandwich] : []),
        ...(inspector.hasLines(frame) ? [lines] : []),
        { key: 'c', text: 'Copy its name', run: () => inspector.copy(frame) },
    ];
}

export class Menu {
    #items = element('div', { role: 'menu' });
    #title = element('p');
    /** A modal dialog takes the focus, gives it back, and closes on Escape. */
    root = element('dialog', { class: 'menu', 'aria-label': 'Reshape' }, this.#title, this.#items);
    /** @type {Action[]} */
    #actions = [];

    /** @param {App} app */
    constructor(app) {
        this.app = app;
        addEventListener('contextmenu', (event) => {
            // From the keyboard there is no pointer, and the menu is that of what is chosen.
            const { hovered, frame } = app.inspector;
            const isInView = app.view?.root.contains(/** @type {Node} */ (event.target));
            if (this.isOpen) this.root.close();
            else if (frame && isInView && (hovered || event.button !== 2))
                this.open(frame, event.clientX, event.clientY);
            else return;
            event.preventDefault();
        });
        addEventListener('popstate', () => this.root.close());
        this.root.addEventListener(
            'click',
            ({ target }) => target === this.root && this.root.close(),
        );
        this.root.addEventListener('keydown', (event) => {
            if (!this.#press(event.key)) return;
            event.preventDefault();
            event.stopPropagation();
        });
    }

    get isOpen() {
        return this.root.open;
    }

    /** @param {Action} action */
    #run(action) {
        this.root.close();
        action.run();
    }

    /** @param {string} key */
    #press(key) {
        const action = this.#actions.find((each) => each.key.toLowerCase() === key.toLowerCase());
        const step = Number(key === 'ArrowDown') - Number(key === 'ArrowUp');
        const items = [...this.#items.querySelectorAll('button')];
        const focused = items.findIndex((item) => item === document.activeElement);
        if (action) this.#run(action);
        else if (step) items.at((focused + step) % items.length)?.focus();
        return action !== undefined || step !== 0;
    }

    /** @param {number} frame @param {number} x @param {number} y */
    open(frame, x, y) {
        const { root, app } = this;
        this.#actions = actionsOn(app, frame);
        this.#title.textContent = app.report.name(frame);
        const items = this.#actions.map((action) =>
            element(
                'button',
                { type: 'button', role: 'menuitem', click: () => this.#run(action) },
                action.text,
                element('kbd', {}, action.key),
            ),
        );
        fill(this.#items, ...items);
        app.inspector.hover(null);
        root.showModal();
        root.style.left = `${clamp(x, 4, innerWidth - root.offsetWidth - 4)}px`;
        root.style.top = `${clamp(y, 4, innerHeight - root.offsetHeight - 4)}px`;
    }
}
