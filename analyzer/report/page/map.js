// A map of what became of the points, over two parameters with the others held.

const CELLS = { x: 128n, y: 64n };
const STATUS_NAMES = { proved: "proved", failed: "failed", undecided: "undecided", refused: "refused or left out", outside: "outside the ranges" };

/** @param {string} label @param {HTMLElement} control @returns {HTMLElement} */
function labelled(label, control) {
  return element("label", {}, `${label} `, control);
}

/** @param {string} name @param {string[]} options @param {string} value @returns {HTMLElement} */
function menu(name, options, value) {
  return element("select", { name }, options.map((option) => element("option", { value: option, selected: option === value }, option)));
}

/** A wide range is sampled at uneven steps, since even ones would hide or feign a fault that is periodic.
 * @param {bigint} lo @param {bigint} hi @param {bigint} limit @returns {bigint[]} */
function samples(lo, hi, limit) {
  const size = hi - lo + 1n;
  const count = size < limit ? size : limit;
  return Array.from({ length: Number(count) }, (_, index) => {
    const [start, end] = [(BigInt(index) * size) / count, (BigInt(index + 1) * size) / count];
    return lo + start + ((BigInt(index) * 2654435761n) >> 7n) % (end - start);
  });
}

class PointMap {
  /** @param {Object} map as in analyzer/explain/maps.h */
  constructor(map) {
    this.parameters = parametersOf(map.points);
    this.classify = classifier(map.points);
    const start = new Map(map.point.split(",").map((entry) => entry.split("=")));
    this.point = new Map([...this.parameters].map(([name, { lo, labels }]) =>
      [name, labels ? start.get(name) ?? labels[0] : BigInt(start.get(name) ?? lo)]));
    this.varied = [...this.parameters].filter(([, { lo, hi }]) => lo < hi).map(([name]) => name);
    this.root = element("div", { className: "map" });
    this.note = map.whole ? "" : " Some regions were left out of this map, and show as outside the ranges.";
    const ranked = this.varied.toSorted((a, b) => this.changesAlong(b) - this.changesAlong(a));
    this.axes = { x: this.around(ranked[0], CELLS.x), y: this.around(ranked[1], CELLS.y) };
    this.draw();
  }

  /** @param {string|undefined} name @param {bigint} position @returns {bigint|string} */
  valueAt(name, position) {
    return this.parameters.get(name)?.labels?.[Number(position)] ?? position;
  }

  /** A window about the point, in which each value has a cell.
   * @param {string|undefined} name @param {bigint} size @returns {{name: ?string, lo: bigint, hi: bigint}} */
  around(name, size) {
    const { lo, hi, labels } = this.parameters.get(name) ?? { lo: 0n, hi: 0n, labels: [] };
    const first = labels ? lo : OPERATIONS.max(lo, OPERATIONS.min(this.point.get(name) - size / 2n, hi - size + 1n));
    return { name, lo: first, hi: OPERATIONS.min(hi, first + size - 1n) };
  }

  /** @param {string} name @returns {number} how often the status changes near the point */
  changesAlong(name) {
    const { lo, hi } = this.around(name, CELLS.y);
    const statuses = samples(lo, hi, CELLS.y).map((at) => this.classify(new Map(this.point).set(name, this.valueAt(name, at))));
    return statuses.filter((status, index) => index && status !== statuses[index - 1]).length;
  }

  /** @param {string} name @param {bigint} value @param {function(bigint): void} accept @param {string} parameter @returns {HTMLElement} */
  numberField(name, value, accept, parameter) {
    const { lo, hi } = this.parameters.get(parameter);
    return element("input", { name, value, inputMode: "numeric", title: `${lo}..${hi}`, onchange: (event) => {
      const text = event.target.value.trim();
      if (/^-?\d+$/.test(text)) accept(OPERATIONS.max(lo, OPERATIONS.min(hi, BigInt(text))));
      this.draw();
    } });
  }

  /** @param {"x"|"y"} side @returns {Array} */
  axisControls(side) {
    const [axis, other] = [this.axes[side], side === "x" ? "y" : "x"];
    if (!axis.name) return [];
    const choice = menu(side, this.varied, axis.name);
    choice.onchange = () => {
      if (this.axes[other].name === choice.value) this.axes[other] = this.around(axis.name, CELLS[other]);
      this.axes[side] = this.around(choice.value, CELLS[side]);
      this.draw();
    };
    const { lo, hi, labels } = this.parameters.get(axis.name);
    const from = (value) => Object.assign(axis, { lo: value, hi: OPERATIONS.max(value, axis.hi) });
    const to = (value) => Object.assign(axis, { hi: value, lo: OPERATIONS.min(value, axis.lo) });
    return element("div", { className: "controls" }, labelled(side === "x" ? "across" : "up", choice), !labels && [
      labelled("from", this.numberField(`${side}-from`, axis.lo, from, axis.name)),
      labelled("to", this.numberField(`${side}-to`, axis.hi, to, axis.name)),
      element("button", { name: `${side}-all`, onclick: () => { Object.assign(axis, { lo, hi }); this.draw(); } }, "whole range")]);
  }

  /** @param {string} name @returns {HTMLElement} */
  heldControl(name) {
    const { labels } = this.parameters.get(name);
    if (!labels) return labelled(name, this.numberField(name, this.point.get(name), (value) => this.point.set(name, value), name));
    const choice = menu(name, labels, this.point.get(name));
    choice.onchange = () => { this.point.set(name, choice.value); this.draw(); };
    return labelled(name, choice);
  }

  /** @param {bigint[]} xs @param {bigint[]} ys @param {HTMLElement} readout @returns {HTMLElement} */
  paint(xs, ys, readout) {
    const canvas = element("canvas", { width: xs.length, height: ys.length, role: "img", ariaLabel: "The status of each point" });
    const [pen, style, point] = [canvas.getContext("2d"), getComputedStyle(document.documentElement), new Map(this.point)];
    const moved = (x, y) => [[this.axes.x.name, x], [this.axes.y.name, y]].filter(([name]) => name).map(([name, at]) => [name, this.valueAt(name, at)]);
    const statusAt = (x, y) => {
      moved(x, y).forEach(([name, value]) => point.set(name, value));
      return this.classify(point).replace("excluded", "refused");
    };
    ys.forEach((y, row) => xs.forEach((x, column) => {
      pen.fillStyle = style.getPropertyValue(`--${statusAt(x, y)}`) || "transparent";
      pen.fillRect(column, ys.length - 1 - row, 1, 1);
    }));
    canvas.onpointermove = (event) => {
      const pick = (values, share) => values[Math.max(0, Math.min(values.length - 1, Math.floor(share * values.length)))];
      const [x, y] = [pick(xs, event.offsetX / canvas.clientWidth), pick(ys, 1 - event.offsetY / canvas.clientHeight)];
      readout.textContent = `${pointText(Object.fromEntries(moved(x, y)))}: ${STATUS_NAMES[statusAt(x, y)]}`;
    };
    return canvas;
  }

  /** @returns {void} */
  draw() {
    const { x, y } = this.axes;
    const [xs, ys, readout] = [samples(x.lo, x.hi, CELLS.x), samples(y.lo, y.hi, CELLS.y), element("output", {})];
    const scale = ({ name, lo, hi }, className) => element("div", { className },
      name && [this.valueAt(name, lo), name, this.valueAt(name, hi)].map((text) => element("span", {}, String(text))));
    const isSampled = x.hi - x.lo >= CELLS.x || y.hi - y.lo >= CELLS.y;
    this.root.replaceChildren(element("div", {}, this.axisControls("x"), this.axisControls("y"),
      element("div", { className: "controls" }, this.varied.filter((name) => name !== x.name && name !== y.name).map((name) => this.heldControl(name))),
      element("div", { className: "plot" }, scale(y, "axis up"), this.paint(xs, ys, readout), element("span", {}), scale(x, "axis")), readout,
      element("div", { className: "controls" }, Object.entries(STATUS_NAMES).map(([status, name]) => badge(status, name))),
      element("p", {}, isSampled ? "Each cell shows one of its points; narrow the axes to see them all." : "Each cell is one point.", this.note)));
  }
}
