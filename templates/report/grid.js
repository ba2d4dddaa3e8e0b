// A table of any length, of which only the rows in view exist.
import { clamp, element, fill } from './dom.js';

/** @import { Child } from './dom.js' */
/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind its class: `name`, `amount` or `extra`, which a narrow screen leaves out
 * @property {(row: Row) => Child[]} cell
 * @property {string} [sort] its name in the URL, if rows can be sorted by it
 */
/**
 * @template Row
 * @typedef {object} GridOptions
 * @property {string} label
 * @property {'grid' | 'treegrid'} role
 * @property {(row: Row, event?: MouseEvent) => void} choose by a click, or by the keyboard
 * @property {(row: Row | null, event: MouseEvent) => void} hover
 * @property {(row: Row) => import('./dom.js').Attributes} [attributes]
 * @property {(name: string) => void} [sort]
 */

const GRID_ROW_HEIGHT = 26;
const SPARE_ROWS = 12;
/** Browsers cannot lay out anything much taller than this many rows. */
const MOST_GRID_ROWS = 600000;

/** @template Row */
export class Grid {
    /** @type {Row[]} */
    rows = [];
    /** @type {Column<Row>[]} */
    #columns = [];
    chosen = -1;
    #first = 0;
    #head = element('tr');
    #body = element('tbody');
    #sheet = element('div');
    #empty = element('p', { class: 'empty' });

    /** @param {GridOptions<Row>} options */
    constructor(options) {
        this.options = options;
        this.table = element(
            'table',
            { role: options.role, tabindex: 0, 'aria-label': options.label },
            element('thead', {}, this.#head),
            this.#body,
        );
        fill(this.#sheet, this.table, this.#empty);
        this.root = element(
            'div',
            { class: 'grid panel', scroll: () => this.#scrolled() },
            this.#sheet,
        );
        this.#body.addEventListener('click', (event) => this.choose(this.#indexAt(event), event));
        this.#body.addEventListener('mousemove', (event) =>
            options.hover(this.rows[this.#indexAt(event)] ?? null, event),
        );
        this.#body.addEventListener('mouseleave', (event) => options.hover(null, event));
        new ResizeObserver(() => this.#render()).observe(this.root);
    }

    /** @param {Event} event */
    #indexAt({ target }) {
        const row = /** @type {Element} */ (target).closest('tr');
        return row ? this.#first + row.sectionRowIndex : -1;
    }

    /** @param {Column<Row>[]} columns @param {{name: string, isRising: boolean}} [order] */
    setColumns(columns, order) {
        this.#columns = columns;
        const focused = [...this.#head.querySelectorAll('button')].findIndex(
            (each) => each === document.activeElement,
        );
        const headers = columns.map(({ title, kind, sort }) => {
            const direction =
                sort && sort === order?.name ? (order.isRising ? 'ascending' : 'descending') : null;
            const label = sort
                ? element(
                      'button',
                      { type: 'button', click: () => this.options.sort?.(sort) },
                      title,
                  )
                : title;
            return element('th', { class: kind, scope: 'col', 'aria-sort': direction }, label);
        });
        fill(this.#head, ...headers);
        this.#head.querySelectorAll('button')[focused]?.focus();
    }

    /**
     * @param {Row[]} rows
     * @param {number} chosen an index, or -1
     * @param {string} emptiness what to say if there are none
     */
    setRows(rows, chosen, emptiness) {
        this.rows = rows.length > MOST_GRID_ROWS ? rows.slice(0, MOST_GRID_ROWS) : rows;
        this.chosen = chosen;
        this.#empty.textContent = rows.length > 0 ? '' : emptiness;
        this.#sheet.style.minHeight = `${(this.rows.length + 1) * GRID_ROW_HEIGHT}px`;
        this.table.setAttribute('aria-rowcount', String(this.rows.length + 1));
        this.#render();
    }

    /** @param {number} index @param {MouseEvent} [event] */
    choose(index, event) {
        if (index < 0 || index >= this.rows.length) return;
        this.chosen = index;
        this.revealChosen();
        this.options.choose(this.rows[index], event);
    }

    revealChosen() {
        const top = this.chosen * GRID_ROW_HEIGHT;
        if (this.chosen >= 0)
            this.root.scrollTop = clamp(
                this.root.scrollTop,
                top + 2 * GRID_ROW_HEIGHT - this.root.clientHeight,
                top,
            );
        this.#render();
    }

    /** @param {string} key */
    press(key) {
        const page = Math.max(1, Math.floor(this.root.clientHeight / GRID_ROW_HEIGHT) - 2);
        const steps = new Map([
            ['ArrowDown', 1],
            ['ArrowUp', -1],
            ['PageDown', page],
            ['PageUp', -page],
            ['End', Infinity],
            ['Home', -Infinity],
        ]);
        const step = steps.get(key);
        if (step) this.choose(clamp(this.chosen + step, 0, this.rows.length - 1));
        return step !== undefined;
    }

    get #firstWanted() {
        return Math.max(0, Math.floor(this.root.scrollTop / GRID_ROW_HEIGHT) - SPARE_ROWS);
    }

    #scrolled() {
        if (Math.abs(this.#firstWanted - this.#first) > SPARE_ROWS / 2 || this.#firstWanted === 0)
            this.#render();
    }

    #render() {
        this.#first = this.#firstWanted;
        const count = Math.ceil(this.root.clientHeight / GRID_ROW_HEIGHT) + 2 * SPARE_ROWS;
        const activeId = `${this.options.role}-chosen`;
        const rows = this.rows.slice(this.#first, this.#first + count).map((row, at) => {
            const isChosen = this.#first + at === this.chosen;
            const attributes = {
                id: isChosen && activeId,
                'aria-selected': String(isChosen),
                'aria-rowindex': this.#first + at + 2,
            };
            const cells = this.#columns.map(({ kind, cell }) =>
                element('td', { class: kind }, ...cell(row)),
            );
            return element('tr', { ...attributes, ...this.options.attributes?.(row) }, ...cells);
        });
        fill(this.#body, ...rows);
        this.#sheet.style.paddingTop = `${this.#first * GRID_ROW_HEIGHT}px`;
        if (rows.some((row) => row.id)) this.table.setAttribute('aria-activedescendant', activeId);
        else this.table.removeAttribute('aria-activedescendant');
    }
}
