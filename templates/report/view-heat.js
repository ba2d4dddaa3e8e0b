// The heat map, above the flame graph of the range that is selected on it.
import { block, element } from './dom.js';
import { pressOnGraph } from './graph-keys.js';
import { HeatMap } from './heat-map.js';
import { makeFlameGraph } from './view-graphs.js';

/** @import { App, View } from './app.js' */

/** @param {App} app @returns {View} */
export function makeHeatView(app) {
    const heat = new HeatMap(app);
    const { graph, controls, legend, show } = makeFlameGraph(app);
    const heading = element('h3', {}, 'Activity ', heat.caption);
    return {
        root: block(
            'over',
            block('panel column', heading, heat.root),
            block('panel column', graph.root),
        ),
        controls,
        legend,
        hint: 'Drag over the heat map to select a range. A search lights up its cells.',
        showsEmpty: true,
        show() {
            heat.show();
            show();
        },
        press: (key) =>
            (document.activeElement === heat.root && heat.press(key)) || pressOnGraph(graph, key),
    };
}
