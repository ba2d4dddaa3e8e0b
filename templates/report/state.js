// All that the reader has chosen. It lives in the URL, as #VIEW?name=value&..., so that a link, a
// reload and Back all work. Every change is a step in the browser's history; the changes of one
// gesture, such as a drag or a word typed, are one step together.

/** @typedef {Record<string, string | string[] | null>} Changes null and the empty text remove a name */

/** Browsers refuse to rewrite the URL at the pace of a wheel. */
const REWRITE_DELAY = 150;
/** After this long without a turn of the wheel or a key, the next starts another step. */
const GESTURE_PAUSE = 800;
/** A search is one step however slowly it is typed. */
export const TYPING = 'typing';
/** The names that say where in a view the reader is. They mean nothing once it shows other data. */
const POSITION = /^(zoom|top|call)\b/;

export class State {
    view = '';
    values = new URLSearchParams();
    #pendingRewrite = 0;
    #gesture = '';
    #gestureTime = 0;
    #isPressing = false;

    /** @param {() => void} changed */
    constructor(changed) {
        this.changed = changed;
        this.#read();
        addEventListener('popstate', () => {
            clearTimeout(this.#pendingRewrite);
            this.#pendingRewrite = 0;
            this.#gesture = '';
            this.#read();
            changed();
        });
        const press = (/** @type {Event} */ { type }) => {
            this.#isPressing = type === 'pointerdown';
            this.#gesture = '';
            this.#flush();
        };
        for (const type of ['pointerdown', 'pointerup', 'pointercancel'])
            addEventListener(type, press, { capture: true });
    }

    #read() {
        const [view, ...query] = location.hash.slice(1).split('?');
        this.view = view;
        this.values = new URLSearchParams(query.join('?'));
    }

    /** @param {string} name */
    get(name) {
        return this.values.get(name) ?? '';
    }

    /**
     * Two numbers in rising order, or null.
     * @param {string} name
     * @returns {[number, number] | null}
     */
    interval(name) {
        const [from, to] = this.get(name).split('..').map(Number);
        return from >= 0 && to > from && Number.isFinite(to) ? [from, to] : null;
    }

    /** Values that stay keep their order, which is that of the trail. @param {Changes} changes */
    #with(changes, keepsPosition = true) {
        /** @type {Map<string, string[]>} */
        const wanted = new Map();
        for (const [name, value] of Object.entries(changes))
            wanted.set(name, value ? [value].flat() : []);
        const kept = [...this.values].filter(
            ([name, value]) =>
                wanted.get(name)?.includes(value) ?? (keepsPosition || !POSITION.test(name)),
        );
        const values = new URLSearchParams(kept);
        for (const [name, list] of wanted) {
            for (const value of list)
                if (!values.getAll(name).includes(value)) values.append(name, value);
        }
        return values;
    }

    /** @param {URLSearchParams} values @param {string} view */
    static #address(values, view) {
        const query = values.toString();
        return `#${view}${query && `?${query}`}`;
    }

    /** The address that `go` would lead to. @param {Changes} changes */
    link(changes, view = this.view) {
        return State.#address(this.#with(changes, false), view);
    }

    /** @param {'pushState' | 'replaceState'} method */
    #write(method) {
        clearTimeout(this.#pendingRewrite);
        this.#pendingRewrite = 0;
        try {
            history[method](null, '', State.#address(this.values, this.view));
        } catch {
            // A sandboxed frame may have no URL to keep it in.
        }
    }

    #flush() {
        if (this.#pendingRewrite) this.#write('replaceState');
    }

    /** @param {URLSearchParams} values @param {string} view @param {string} gesture */
    #step(values, view, gesture) {
        const sorted = (/** @type {URLSearchParams} */ each) => [...each].sort().join();
        if (view === this.view && sorted(values) === sorted(this.values)) return;
        const isRecent = performance.now() - this.#gestureTime < GESTURE_PAUSE;
        const continues =
            gesture !== '' &&
            this.#gesture !== '' &&
            (this.#isPressing || (gesture === this.#gesture && (isRecent || gesture === TYPING)));
        if (!continues) this.#flush();
        this.values = values;
        this.view = view;
        this.#gesture = gesture;
        this.#gestureTime = performance.now();
        if (!continues) this.#write('pushState');
        else this.#pendingRewrite ||= setTimeout(() => this.#flush(), REWRITE_DELAY);
    }

    /** A step to another view or other data, which is shown from its start. @param {Changes} changes */
    go(changes, view = this.view, gesture = '') {
        this.#step(this.#with(changes, false), view, gesture);
        this.changed();
    }

    /** A step that keeps the reader's place. @param {Changes} changes */
    change(changes, gesture = '') {
        this.record(changes, gesture);
        this.changed();
    }

    /** The same, for what is on the screen already. @param {Changes} changes */
    record(changes, gesture = '') {
        this.#step(this.#with(changes), this.view, gesture);
    }

    /** Gives the present step another address. @param {string} address */
    redirect(address) {
        const [view, ...query] = address.slice(1).split('?');
        this.view = view;
        if (query.length === 0) return;
        this.values = new URLSearchParams(query.join('?'));
        this.#write('replaceState');
    }

    /** The changes that add a value to a list, or take it out. @param {string} name @param {string} value */
    toggled(name, value) {
        const list = this.values.getAll(name);
        return {
            [name]: list.includes(value) ? list.filter((each) => each !== value) : [...list, value],
        };
    }
}
