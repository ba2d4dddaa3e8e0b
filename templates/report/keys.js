// The keys that work everywhere. The rest go to the view.

/** @import { App } from './app.js' */

/** @param {App} app @param {string} key */
function pressAnywhere(app, key) {
    /** @type {Record<string, () => void>} */
    const actions = {
        '?': () => app.help.showModal(),
        '/': () => app.toolbar.search.select(),
        b: () => app.setBottomUp(!app.isBottomUp),
        f: () => app.setIcicle(!app.isIcicle),
        p: () => app.toggleFold('passthrough'),
        l: () => app.toggleFold('dependencies'),
        c: () => app.inspector.copy(),
        o: () => app.inspector.openSandwich(),
        m: () => app.inspector.openMenu(),
        x: () => app.toggleComparison(),
        F: () => app.reshape('focus', app.inspector.frame),
        D: () => app.reshape('ignore', app.inspector.frame),
        H: () => app.reshape('hide', app.inspector.frame),
        L: () => app.inspector.openLines(),
        R: () => app.toggleFold('recursion'),
    };
    const tab = /^[1-9]$/.test(key) && app.tabs[Number(key) - 1];
    if (tab) app.state.go({}, tab.id);
    else if (Object.hasOwn(actions, key)) actions[key]();
    else return app.view?.press?.(key) ?? false;
    return true;
}

/** @param {App} app @param {KeyboardEvent} event */
function pressInSearch(app, { key, shiftKey }) {
    if (key === 'Enter') return app.view?.press?.(shiftKey ? 'N' : 'n') ?? false;
    if (key !== 'Escape') return false;
    app.toolbar.search.blur();
    app.state.change({ q: null });
    return true;
}

/** Whether the key was used. @param {App} app @param {KeyboardEvent} event */
export function pressKey(app, event) {
    const target = /** @type {Element} */ (event.target);
    if (app.help.open || app.menu.isOpen || event.isComposing) return false;
    if (event.ctrlKey || event.metaKey)
        return event.key === 'f' && target !== app.toolbar.search && pressAnywhere(app, '/');
    if (target === app.toolbar.search) return pressInSearch(app, event);
    if (
        event.altKey ||
        target.matches('select') ||
        (event.key === 'Enter' && target.matches('a, button'))
    )
        return false;
    return pressAnywhere(app, event.key);
}
