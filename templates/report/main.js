// Takes the page over from its script-free layer, which stays if anything goes wrong.
import { App } from './app.js';
import { makeLegends } from './legends.js';
import { Report } from './report.js';

/**
 * The script-free layer's name for a place, in the terms of this one.
 * @param {Report} report
 * @param {string} id
 */
function translateTarget({ analysis }, id) {
    const target = document.getElementById(id);
    const [section, pane] = [target?.closest('.tab'), target?.closest('.pane')];
    const frame = analysis.sandwiches.find(([row]) => pane?.id === `function-${row}`)?.[1];
    const state = frame ? `function=${frame}` : pane?.getAttribute('data-state');
    return section ? `#${section.id}${state ? `?${state}` : ''}` : `#${id}`;
}

/** @param {Report} report */
function takeOver(report) {
    const main = /** @type {HTMLElement} */ (document.querySelector('main'));
    const sections = /** @type {HTMLElement[]} */ ([...main.querySelectorAll('.tab')]);
    const tabs = sections.map((section) => ({
        id: section.id,
        section,
        link: /** @type {HTMLAnchorElement | null} */ (
            document.querySelector(`.tabs [href="#${section.id}"]`)
        ),
    }));
    const home = main.querySelector('.home')?.id ?? 'flame';
    const legends = makeLegends(report, main);
    for (const link of main.querySelectorAll('#summary a[href^="#"]')) {
        const address = translateTarget(report, link.getAttribute('href')?.slice(1) ?? '');
        link.setAttribute('href', link.getAttribute('data-address') ?? address);
    }

    const app = new App(report, tabs, home, legends);
    app.state.redirect(translateTarget(report, app.state.view));
    for (const { id, link } of tabs) {
        link?.addEventListener('click', (event) => {
            event.preventDefault();
            if (id !== app.viewId) app.state.go({}, id);
        });
    }
    sections.forEach((section) => section.remove());
    main.classList.add('ready');
    main.append(app.root);
    try {
        app.show();
    } catch (error) {
        app.root.replaceWith(...sections);
        throw error;
    }
    document.querySelector('.masthead')?.append(app.toolbar.finder);
}

Report.load()
    .then(takeOver)
    .catch((error) => {
        document.body.classList.remove('scripted');
        reportError(error);
    });
