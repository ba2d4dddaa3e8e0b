// Joins the state, the profile and the views.
import { block, element, fill, remember } from './dom.js';
import { explainEmptiness } from './emptiness.js';
import { isPartial, readFilter } from './filter.js';
import { makeHelp } from './help.js';
import { Inspector } from './inspector.js';
import { pressKey } from './keys.js';
import { Labeller } from './labels.js';
import { Menu } from './menu.js';
import { readTheme } from './paint.js';
import { RangeStrip } from './range.js';
import { PACKAGE_PREFIX, matchFrames } from './search.js';
import { Slice } from './slice.js';
import { State } from './state.js';
import { Toolbar } from './toolbar.js';
import { Trail } from './trail.js';
import { makeCallsView } from './view-calls.js';
import { makeFunctionsView } from './view-functions.js';
import { makeFlameView, makeSidesView } from './view-graphs.js';
import { makeHeatView } from './view-heat.js';
import { findListings, makeSourceView } from './view-source.js';
import { makeTimeView } from './view-time.js';
import { makeSummaryView } from './view-summary.js';
import { makeTreemapView } from './view-treemap.js';

/** @import { Report } from './report.js' */
/**
 * @typedef {object} View
 * @property {HTMLElement} root
 * @property {HTMLElement[]} controls for the toolbar
 * @property {() => import('./legends.js').LegendKind | undefined} [legend]
 * @property {string} [hint] for the status bar; the empty text hides it
 * @property {boolean} [isFixed] no filter changes it
 * @property {boolean} [showsEmpty] it has something to show when nothing is selected
 * @property {() => void} show
 * @property {(key: string) => boolean} [press]
 */
/**
 * @typedef {{id: string, link: HTMLAnchorElement | null, section: HTMLElement, view?: View}} Tab
 */

/** @type {Map<string, (app: App, section: HTMLElement) => View>} */
const VIEW_MAKERS = new Map([
    ['summary', makeSummaryView],
    ['flame', makeFlameView],
    ['sides', makeSidesView],
    ['heatmap', makeHeatView],
    ['time', makeTimeView],
    ['calls', makeCallsView],
    ['functions', makeFunctionsView],
    ['source', makeSourceView],
    ['treemap', makeTreemapView],
]);

/**
 * A tab that has no scripted twin shows as it is.
 * @param {App} _app
 * @param {HTMLElement} section
 * @returns {View}
 */
function keepSection(_app, section) {
    const root = element('div', {
        class: 'scroller',
        tabindex: 0,
        role: 'group',
        'aria-label': section.querySelector('h2')?.textContent ?? '',
    });
    fill(root, ...section.querySelectorAll(':scope > :not(h2)'));
    return { root, controls: [], hint: '', isFixed: true, show() {} };
}

export class App {
    theme = readTheme();
    help = makeHelp();
    state = new State(() => this.show());
    /** @type {View | undefined} */
    view;
    #stage = block('view');
    #emptiness = element('p', { class: 'empty cover', role: 'status' });
    #legend = block('legends');
    #subtitle = document.querySelector('.heading p');
    /** @type {Slice | undefined} */
    #shownSlice;

    /**
     * @param {Report} report
     * @param {Tab[]} tabs
     * @param {string} home
     * @param {import('./legends.js').Legends} legends
     */
    constructor(report, tabs, home, legends) {
        this.report = report;
        this.tabs = tabs;
        this.home = home;
        this.legends = legends;
        this.listings = findListings(report, tabs);
        this.labeller = new Labeller(report, `12px ${getComputedStyle(document.body).fontFamily}`);
        this.menu = new Menu(this);
        this.inspector = new Inspector(this);
        this.trail = new Trail(this);
        this.toolbar = new Toolbar(this);
        this.range = report.analysis.timeline ? new RangeStrip(this) : null;
        this.filters = block(
            'filtering',
            this.toolbar.root,
            this.range?.root ?? null,
            this.trail.root,
        );
        this.root = block(
            'app',
            this.filters,
            this.#stage,
            this.#legend,
            this.inspector.status,
            this.inspector.tooltip,
            this.menu.root,
            this.help,
        );

        addEventListener('keydown', (event) => pressKey(this, event) && event.preventDefault());
        matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
            this.theme = readTheme();
            this.show();
        });
        this.#legend.addEventListener('click', ({ target }) => {
            const name = /** @type {Element} */ (target).closest('button')?.name;
            if (name)
                this.state.change({
                    q: this.state.get('q') === PACKAGE_PREFIX + name ? null : PACKAGE_PREFIX + name,
                });
        });
    }

    #sliceFor = remember(
        (/** @type {string} */ filter) => new Slice(this.report, JSON.parse(filter)),
    );
    #matchesFor = remember((/** @type {string} */ query) => matchFrames(this.report, query));

    get slice() {
        return this.#sliceFor(JSON.stringify(readFilter(this.report, this.state)));
    }

    /** Whether the slice is just what the page itself shows. */
    get isWhole() {
        const { filter } = this.slice;
        const isReshaped = filter.hide.length + filter.folds.length > 0;
        return (
            filter.metric === this.report.profile.shownMetric && !isPartial(filter) && !isReshaped
        );
    }

    get isMatch() {
        return this.#matchesFor(this.state.get('q'));
    }

    /** A tab that was kept as it is has links of its own, to places inside it. */
    get viewId() {
        const target = document.getElementById(this.state.view);
        const tab = this.tabs.find(
            ({ id, view }) => id === this.state.view || view?.root.contains(target),
        );
        return tab?.id ?? this.home;
    }

    get isBottomUp() {
        return this.state.get('direction') === 'bottom-up';
    }

    /** @param {boolean} isBottomUp */
    setBottomUp(isBottomUp) {
        if (isBottomUp !== this.isBottomUp)
            this.state.go({ direction: isBottomUp ? 'bottom-up' : null });
    }

    get isIcicle() {
        const layout = this.state.get('layout');
        return layout ? layout === 'icicle' : this.report.analysis.isIcicle;
    }

    /** @param {boolean} isIcicle */
    setIcicle(isIcicle) {
        this.state.change({
            layout:
                isIcicle === this.report.analysis.isIcicle ? null : isIcicle ? 'icicle' : 'flame',
        });
    }

    /** @param {number} from @param {number} to */
    setRange(from, to) {
        const { span, extent } = this.report.clock;
        const isAll = (from <= 0 && to >= Math.min(span, extent)) || to <= from;
        const range = isAll ? null : `${Math.floor(from)}..${Math.ceil(to)}`;
        if ((range ?? '') !== this.state.get('range'))
            this.state.go(range ? { range } : { range, compare: null });
    }

    toggleComparison() {
        const { range, comparesRange } = this.slice.filter;
        if (range) this.state.go({ compare: comparesRange ? null : 'rest' });
    }

    /** @param {string} name */
    toggleFold(name) {
        this.state.go(this.state.toggled('fold', name));
    }

    /** @param {'focus' | 'ignore' | 'hide'} step @param {number | undefined} frame */
    reshape(step, frame) {
        if (!frame) return;
        const { state, report, slice } = this;
        const name = report.plainName(frame);
        const chosen = report.analysis.functions[Number(state.get('function'))];
        const removesChosen = step !== 'focus' && chosen && report.plainName(chosen) === name;
        state.go({
            [step]: [...slice.filter[step], name],
            ...(removesChosen ? { function: null } : {}),
        });
    }

    /** The changes that choose a function, ending a search that would hide it. @param {number} id */
    choosing(id) {
        return { function: String(id), ...(this.isMatch?.[id] ? {} : { q: null }) };
    }

    /** @param {View} view */
    #open(view) {
        this.view = view;
        fill(this.#stage, view.root, this.#emptiness);
        this.toolbar.setViewControls(view.controls);
        this.filters.hidden = view.isFixed === true;
        this.inspector.status.hidden = view.hint === '';
    }

    #showLegend() {
        const kind = this.view?.legend?.();
        const legend = kind ? this.legends(kind, this.slice.noise !== undefined) : null;
        if (legend !== this.#legend.firstChild) fill(this.#legend, legend);
        for (const entry of this.#legend.querySelectorAll('button')) {
            const isSearched = this.state.get('q') === PACKAGE_PREFIX + entry.name;
            entry.setAttribute('aria-pressed', String(isSearched));
        }
    }

    show() {
        const { state, slice, report } = this;
        state.view = this.viewId;
        for (const tab of this.tabs) {
            tab.link?.setAttribute('aria-current', tab.id === state.view ? 'page' : 'false');
            if (tab.id !== state.view) continue;
            // --max-bytes may have dropped the order and the lines from the archive, not the page.
            const lacksData =
                (['time', 'heatmap'].includes(tab.id) && !report.analysis.timeline) ||
                (tab.id === 'source' && this.listings.size === 0);
            const makeView = (!lacksData && VIEW_MAKERS.get(tab.id)) || keepSection;
            tab.view ??= makeView(this, tab.section);
            const isNew = tab.view !== this.view;
            if (isNew) this.#open(tab.view);
            if (isNew || slice !== this.#shownSlice) this.inspector.select(null);
        }
        this.#shownSlice = slice;
        this.inspector.hover(null);
        const { isFixed, showsEmpty } = this.view ?? {};
        const metric = isFixed ? report.profile.shownMetric : slice.filter.metric;
        this.#subtitle?.replaceChildren(report.analysis.metrics[metric].subtitle);
        this.#emptiness.textContent = isFixed || showsEmpty ? '' : explainEmptiness(slice);
        this.#showLegend();
        this.toolbar.show();
        this.range?.show();
        this.trail.show();
        this.view?.show();
    }
}
