// When each event starts and ends, thread by thread.
import { Timing } from './decode.js';

/** @import { Profile } from './decode.js' */
/** @import { Timeline } from './report.js' */
/**
 * @typedef {object} Clock
 * @property {boolean} isTime nanoseconds; otherwise the weight, in the shown metric, of all before
 * @property {number} span up to the end of the last event's `length`
 * @property {number} extent up to the last `end`
 * @property {Float64Array} start by event
 * @property {Float64Array} length what a range can cut: 1 for an instant, 0 for one with no time
 * @property {Float64Array} end as it is drawn
 * @property {{title: string, events: Uint32Array}[]} threads each one's events, in order
 */

/** A sample is drawn until the next unless that is this many usual intervals away: a pause. */
const LONGEST_INTERVAL = 3;

/** @param {Profile} profile @param {Timeline} timeline */
function groupByThread({ samples, events }, { threads: titles, threadOfLabels }) {
    const threadOf = events.sample.map((sample) => threadOfLabels[samples.labels[sample]]);
    const counts = new Uint32Array(titles.length);
    for (const thread of threadOf) counts[thread]++;
    const threads = titles.map((title, id) => ({ title, events: new Uint32Array(counts[id]) }));
    for (let event = threadOf.length - 1; event >= 0; event--) {
        threads[threadOf[event]].events[--counts[threadOf[event]]] = event;
    }
    return threads.filter((thread) => thread.events.length > 0);
}

/** @param {Profile} profile @param {Clock} clock */
function placeByWeight({ metrics, shownMetric }, { start, length, end, threads }) {
    const weights = metrics[shownMetric].byEvent;
    for (const { events } of threads) {
        let place = 0;
        for (const event of events) {
            start[event] = place;
            length[event] = Math.max(1, weights[event]);
            end[event] = place += weights[event];
        }
    }
}

/**
 * An event with no time is drawn when the one before it is.
 * @param {Profile} profile
 * @param {Clock} clock
 */
function startAtTimes({ events: { time } }, { start, threads }) {
    const first = time.reduce((least, at) => (at < least ? at : least), 0);
    for (const { events } of threads) {
        let now = 0;
        let isSorted = true;
        for (const event of events) {
            if (time[event] - first < now) isSorted = false;
            start[event] = now = Number.isNaN(time[event]) ? now : time[event] - first;
        }
        if (!isSorted) events.sort((a, b) => start[a] - start[b] || a - b);
    }
}

/** @param {Profile} profile @param {Timeline} timeline @param {Clock} clock */
function endAfterDurations(profile, timeline, { start, length, end, threads }) {
    const { interval, timeMetric, timePlaces } = timeline;
    const nanosecondsPerWeight = 10 ** timePlaces;
    const timed = timeMetric < 0 ? null : profile.metrics[timeMetric].byEvent;
    const shown = profile.metrics[profile.shownMetric].byEvent;
    const areSpans = profile.timing === Timing.spans;
    for (const { events } of threads) {
        // Events of another kind, such as allocations among CPU samples, do not end a sample.
        const next = [Infinity, Infinity];
        for (let at = events.length - 1; at >= 0; at--) {
            const event = events[at];
            const kind = shown[event] > 0 ? 1 : 0;
            const lasts = timed ? timed[event] * nanosecondsPerWeight : 0;
            const reach = areSpans ? lasts + 1 : LONGEST_INTERVAL * Math.max(lasts, interval);
            const own = areSpans ? lasts : lasts || interval;
            end[event] = next[kind] - start[event] <= reach ? next[kind] : start[event] + own;
            next[kind] = start[event];
            if (!Number.isNaN(profile.events.time[event]))
                length[event] = areSpans ? Math.max(1, Math.round(lasts)) : 1;
        }
    }
}

/** @param {Profile} profile @param {Timeline} timeline @returns {Clock} */
export function makeClock(profile, timeline) {
    const count = profile.events.sample.length;
    const [start, length, end] = Array.from({ length: 3 }, () => new Float64Array(count));
    const isTime = profile.timing > Timing.order;
    const threads = groupByThread(profile, timeline);
    const clock = { isTime, span: 1, extent: 1, start, length, end, threads };
    if (isTime) {
        startAtTimes(profile, clock);
        endAfterDurations(profile, timeline, clock);
    } else {
        placeByWeight(profile, clock);
    }
    for (let event = 0; event < count; event++) {
        clock.span = Math.max(clock.span, start[event] + length[event]);
        clock.extent = Math.max(clock.extent, clock.span, end[event]);
    }
    // The last sample stands for an interval, as the others do.
    if (profile.timing === Timing.instants) clock.span += timeline.interval - 1;
    return clock;
}
