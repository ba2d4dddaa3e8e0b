// Building elements. Text from a profile only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | null | false} Child */
/**
 * @typedef {Record<string, string | number | boolean | null | ((event: any) => void)>} Attributes
 */

/**
 * A function among the attributes listens to the event of that name; null and false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') made.addEventListener(name, value);
        else if (value !== null && value !== false) made.setAttribute(name, String(value));
    }
    fill(made, ...children);
    return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
    parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

/** @param {string} name @param {Child[]} children */
export function block(name, ...children) {
    return element('div', { class: name }, ...children);
}

/** @param {string} label @param {() => void} click @param {Attributes} attributes */
export function button(label, click, attributes = {}) {
    return element('button', { type: 'button', class: 'button', click, ...attributes }, label);
}

/** @param {number} color 0xRRGGBB */
export function cssColor(color) {
    return `#${color.toString(16).padStart(6, '0')}`;
}

/** @param {number} color */
export function swatch(color) {
    const made = element('i', { class: 'dot' });
    made.style.background = cssColor(color);
    return made;
}

/** @param {number} fraction @param {number} [color] */
export function meter(fraction, color) {
    const bar = element('i');
    bar.style.width = `${100 * clamp(fraction, 0, 1)}%`;
    if (color !== undefined) bar.style.background = cssColor(color);
    return element('span', { class: 'meter' }, bar);
}

/**
 * Joined buttons, of which one is pressed.
 * @param {string} label
 * @param {string[]} choices
 * @param {(index: number) => void} choose
 */
export function switcher(label, choices, choose) {
    const buttons = choices.map((text, index) =>
        button(text, () => choose(index), { class: null }),
    );
    return {
        root: element('div', { class: 'switch', role: 'group', 'aria-label': label }, ...buttons),
        /** @param {number} chosen */
        show(chosen) {
            buttons.forEach((each, index) =>
                each.setAttribute('aria-pressed', String(index === chosen)),
            );
        },
    };
}

/**
 * The clipboard API needs a secure origin, which many CI servers lack; the copy event does not.
 * @param {string} text
 * @returns {string} the outcome, for a button to show
 */
export function copyText(text) {
    const put = (/** @type {ClipboardEvent} */ event) => {
        event.clipboardData?.setData('text/plain', text);
        event.preventDefault();
    };
    document.addEventListener('copy', put);
    const isCopied = document.execCommand('copy');
    document.removeEventListener('copy', put);
    return isCopied ? 'Copied' : 'Not copied';
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
    return Math.max(low, Math.min(high, value));
}

/**
 * Calls `compute` again only when one of its arguments is another than last time.
 * @template {unknown[]} Inputs
 * @template Result
 * @param {(...inputs: Inputs) => Result} compute
 * @returns {(...inputs: Inputs) => Result}
 */
export function remember(compute) {
    /** @type {{inputs: Inputs, result: Result} | undefined} */
    let last;
    return (...inputs) => {
        if (!last?.inputs.every((input, at) => input === inputs[at])) {
            last = { inputs, result: compute(...inputs) };
        }
        return last.result;
    };
}
