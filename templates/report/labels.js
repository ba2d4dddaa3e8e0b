// Fits a function's name into a frame.

const ELLIPSIS = '…';
const FEWEST_LETTERS = 2;
const LONGEST_LABEL = 2000;

export class Labeller {
    /** @type {Map<string, number>} */
    #advances = new Map();
    /** @type {Map<number, {text: string, width: number}[]>} */
    #forms = new Map();

    /** @param {import('./report.js').Report} report @param {string} font */
    constructor(report, font) {
        this.report = report;
        this.font = font;
        this.ruler = /** @type {CanvasRenderingContext2D} */ (
            document.createElement('canvas').getContext('2d')
        );
        this.ruler.font = font;
    }

    /** Measuring is slow, so each letter is measured once. @param {string} letter */
    #advance(letter) {
        let advance = this.#advances.get(letter);
        if (advance === undefined)
            this.#advances.set(letter, (advance = this.ruler.measureText(letter).width));
        return advance;
    }

    /** @param {string} text */
    width(text) {
        let width = 0;
        for (const letter of text) width += this.#advance(letter);
        return width;
    }

    /** @param {string} text @param {number} room */
    cut(text, room) {
        if (this.width(text.slice(0, LONGEST_LABEL)) <= room) return text;
        let length = 0;
        let left = room - this.#advance(ELLIPSIS);
        for (const letter of text) {
            if ((left -= this.#advance(letter)) < 0) break;
            length += letter.length;
        }
        return length < FEWEST_LETTERS ? '' : text.slice(0, length) + ELLIPSIS;
    }

    /** The longest of its labels that fits. @param {number} frame @param {number} room in pixels */
    fit(frame, room) {
        let forms = this.#forms.get(frame);
        if (!forms) {
            forms = this.report.labels(frame).map((label) => {
                const text = label.slice(0, LONGEST_LABEL);
                return { text, width: this.width(text) };
            });
            this.#forms.set(frame, forms);
        }
        return (
            forms.find(({ width }) => width <= room)?.text ??
            this.cut(forms[forms.length - 1].text, room)
        );
    }
}
