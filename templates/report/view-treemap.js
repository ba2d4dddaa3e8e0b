// Self weight as areas: a tile for each package, divided among its functions.
import { block, button, cssColor, element, fill } from './dom.js';
import { NO_FRAMES } from './emptiness.js';
import { fadeColor, inkOn } from './paint.js';
import { grouped, growthText, percentText } from './quantity.js';
import { squarify } from './squarify.js';
import { functionSubject } from './view-functions.js';

/** @import { App, View } from './app.js' */
/** @import { Rectangle } from './squarify.js' */
/** @typedef {{before: number, after: number}} Weights */
/** @typedef {ReturnType<App['slice']['packages']>[number]} Package */

/** A header is partly bold, and so wider than the labeller measures it. */
const HEADER_WIDENING = 1.1;
const HEADER_HEIGHT = 24;
const LEAST_AREA = 400;
const LEAST_TITLED = { width: 34, height: 18 };

/**
 * Lays out items, joining those that would be specks into a last tile, whose `item` is undefined.
 * @template Item
 * @param {App} app
 * @param {Item[]} items
 * @param {(item: Item) => number} weigh
 * @param {Rectangle} within
 */
function tileItems(app, items, weigh, within) {
    const sum = (/** @type {Item[]} */ some) =>
        some.reduce((total, item) => total + weigh(item), 0);
    const least =
        (sum(items) * LEAST_AREA) / ((within.right - within.left) * (within.bottom - within.top));
    const sorted = [...items].sort((a, b) => weigh(b) - weigh(a));
    const count = sorted.filter((item) => weigh(item) >= least).length;
    const rest = sorted.length - count > 1 ? sorted.splice(count) : [];
    const weights = [...sorted.map(weigh), ...(rest.length > 0 ? [sum(rest)] : [])];
    return squarify(weights, within, app.report.analysis.tileAspect).map((box, at) => ({
        box,
        item: /** @type {Item | undefined} */ (sorted[at]),
        rest,
    }));
}

/** @param {HTMLElement} tile @param {Rectangle} box @param {number} color */
function placeTile(tile, { left, top, right, bottom }, color) {
    const [x, y, width, height] = [left, top, right - left - 1, bottom - top - 1].map(
        (size) => `${Math.max(0, size)}px`,
    );
    Object.assign(tile.style, {
        left: x,
        top: y,
        width,
        height,
        background: cssColor(color),
        color: inkOn(color),
    });
    return tile;
}

/**
 * @param {App} app
 * @param {Rectangle} box
 * @param {string | number} name or a frame
 * @param {string} amount
 */
function tileWords({ labeller }, { left, top, right, bottom }, name, amount) {
    if (right - left < LEAST_TITLED.width || bottom - top < LEAST_TITLED.height) return [];
    const room = right - left - 10;
    const hasAmount = bottom - top >= 2 * LEAST_TITLED.height && labeller.width(amount) < room;
    const label = typeof name === 'string' ? labeller.cut(name, room) : labeller.fit(name, room);
    return [element('span', {}, label), hasAmount && element('small', {}, amount)];
}

/** Every tile of a comparison gives a change. @param {App} app @param {Weights} weights */
function tileAmount({ slice }, { before, after }) {
    return slice.tree.before ? slice.change(after - before) : slice.amount(after);
}

/** @param {App} app @param {Rectangle} box @param {Weights[]} rest */
function othersTile(app, box, rest) {
    const sum = (/** @type {keyof Weights} */ side) =>
        rest.reduce((total, each) => total + each[side], 0);
    const name = `[${grouped(rest.length)} others]`;
    const amount = tileAmount(app, { before: sum('before'), after: sum('after') });
    return placeTile(
        element(
            'div',
            { class: 'tile', title: `${name} ${amount}` },
            ...tileWords(app, box, name, amount),
        ),
        box,
        app.theme.line,
    );
}

/** @param {App} app @param {number[]} ids @param {Rectangle} within */
function functionTiles(app, ids, within) {
    const { slice, report, inspector, isMatch, theme } = app;
    const { after, before } = slice.functions();
    const selfOf = (/** @type {number} */ id) => ({
        before: before.self[id],
        after: after.self[id],
    });
    return tileItems(app, ids, (id) => Math.max(after.self[id], before.self[id]), within).map(
        ({ box, item: id, rest }) => {
            if (id === undefined) return othersTile(app, box, rest.map(selfOf));
            const whole = functionSubject(slice, id);
            const subject = slice.tree.before
                ? { box: { ...whole.box, ...selfOf(id) }, isSelf: true }
                : whole;
            const amount = tileAmount(app, selfOf(id));
            const words = tileWords(app, box, id, amount);
            const tile = element(
                'a',
                {
                    class: 'tile',
                    href: app.state.link(app.choosing(id), 'functions'),
                    'aria-label': words.length === 0 && `${report.name(id)}, ${amount}`,
                    mousemove: (event) => inspector.hover(subject, event),
                    mouseleave: () => inspector.hover(null),
                    focus: () => inspector.select(subject),
                },
                ...words,
            );
            const color = slice.tree.before
                ? slice.changeColor(before.self[id], after.self[id])
                : report.analysis.colors[id];
            return placeTile(tile, box, isMatch && !isMatch[id] ? fadeColor(color, theme) : color);
        },
    );
}

/** @param {App} app @param {Package} share @param {Rectangle} box */
function packageTiles(app, share, box) {
    const { slice, state, theme, report } = app;
    const { name, before, after } = share;
    const percent = slice.tree.before ? growthText(before, after) : percentText(after, slice.total);
    const amount = `${tileAmount(app, share)} · ${percent}`;
    const link = element('a', {
        class: 'tile',
        href: state.link({ package: name }),
        title: `${name}: ${amount}`,
    });
    if (box.bottom - box.top < 2 * HEADER_HEIGHT || box.right - box.left < 2 * HEADER_HEIGHT) {
        fill(link, ...tileWords(app, box, name, tileAmount(app, share)));
        const color = slice.tree.before
            ? slice.changeColor(share.before, share.after)
            : report.analysis.packageColors[share.id];
        const isDimmed = app.isMatch && !share.functions.some((id) => app.isMatch?.[id]);
        return [placeTile(link, box, isDimmed ? fadeColor(color, theme) : color)];
    }
    link.classList.add('header');
    const fits = (/** @type {string} */ text) =>
        app.labeller.width(`${name} ${text}`) * HEADER_WIDENING <= box.right - box.left - HEADER_HEIGHT;
    const figures = [amount, tileAmount(app, share)].find(fits) ?? '';
    fill(link, element('b', {}, name), ' ', element('small', {}, figures));
    const [outer, inner] = [{ ...box, right: box.right - 2 }, box.top + HEADER_HEIGHT];
    return [
        placeTile(link, { ...outer, bottom: inner }, theme.shade),
        ...functionTiles(app, share.functions, { ...outer, top: inner, bottom: box.bottom - 2 }),
    ];
}

/** @param {App} app @returns {View} */
export function makeTreemapView(app) {
    const { one, callers, callees } = app.report.analysis.nouns;
    const map = block('treemap');
    const up = () => app.state.go({ package: null });
    const back = button('← All packages', up);
    const draw = () => {
        const whole = { left: 0, top: 0, right: map.clientWidth, bottom: map.clientHeight };
        const all = app.slice.packages();
        const chosen = all.filter(({ name }) => name === app.state.get('package'));
        back.hidden = chosen.length === 0;
        const { after, before } = app.slice.functions();
        const room = new Map(
            all.map((share) => [
                share,
                share.functions.reduce(
                    (sum, id) => sum + Math.max(after.self[id], before.self[id]),
                    0,
                ),
            ]),
        );
        const tiles =
            whole.right > 0
                ? tileItems(
                      app,
                      chosen.length > 0 ? chosen : all,
                      (share) => room.get(share) ?? 0,
                      whole,
                  )
                : [];
        fill(
            map,
            ...tiles.flatMap(({ box, item, rest }) =>
                item ? packageTiles(app, item, box) : othersTile(app, box, rest),
            ),
            all.length === 0 && element('p', { class: 'empty' }, NO_FRAMES),
        );
    };
    new ResizeObserver(draw).observe(map);
    return {
        root: block('panel column padded', map),
        controls: [back],
        legend: () => (app.slice.tree.before ? 'selfChange' : undefined),
        hint: `Areas are self weight. Click a package to open it, or a ${one} for its ${callers} and ${callees}.`,
        show: draw,
        press(key) {
            if (key === 'Escape') up();
            return key === 'Escape';
        },
    };
}
