// Squarified treemaps, after Bruls, Huizing and van Wijk.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rectangle */

/**
 * How far from square the worst tile of a strip is.
 * @param {number} largest
 * @param {number} smallest
 * @param {number} sum
 * @param {number} side
 */
function worstAspect(largest, smallest, sum, side) {
    const thickness = sum / side;
    return Math.max(largest / thickness ** 2, thickness ** 2 / smallest);
}

/**
 * Tiles a rectangle. Edges are rounded, not sizes, so neighbours never gap.
 * @param {number[]} weights above 0, heaviest first
 * @param {Rectangle} rectangle
 * @param {number} aspect the width over the height to aim at
 * @returns {Rectangle[]}
 */
export function squarify(weights, rectangle, aspect) {
    // Squares in a rectangle that is narrower by `aspect` are stretched back at the end.
    const [right, bottom] = [rectangle.right / aspect, rectangle.bottom];
    let [left, top] = [rectangle.left / aspect, rectangle.top];
    const perWeight =
        ((right - left) * (bottom - top)) / weights.reduce((sum, weight) => sum + weight, 0);
    const areas = weights.map((weight) => weight * perWeight);
    const tiles = [];
    for (let first = 0, end = 1; first < areas.length; first = end++) {
        const isColumn = right - left >= bottom - top;
        const side = isColumn ? bottom - top : right - left;
        let sum = areas[first];
        const worst = (/** @type {number} */ last, /** @type {number} */ total) =>
            worstAspect(areas[first], areas[last], total, side);
        while (end < areas.length && worst(end, sum + areas[end]) <= worst(end - 1, sum))
            sum += areas[end++];
        const thickness = sum / side;
        let along = isColumn ? top : left;
        for (const area of areas.slice(first, end)) {
            const next = along + area / thickness;
            const edges = (
                isColumn
                    ? [left, along, left + thickness, next]
                    : [along, top, next, top + thickness]
            ).map((edge, at) => Math.round(at % 2 ? edge : edge * aspect));
            tiles.push({ left: edges[0], top: edges[1], right: edges[2], bottom: edges[3] });
            along = next;
        }
        if (isColumn) left += thickness;
        else top += thickness;
    }
    return tiles;
}
