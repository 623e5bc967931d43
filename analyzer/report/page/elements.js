// All text goes in as text nodes, never as markup.

/** @param {string} tag @param {Object} properties @param {...*} children @returns {HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

/** @param {string} status @param {string} [text] @returns {HTMLElement} */
function badge(status, text = status) {
  return element("span", { className: `badge ${status}` }, text);
}

/** @param {{file: ?string, line: number}} place @returns {string} */
function placeText(place) {
  return place.file ? place.file + (place.line ? `:${place.line}` : "") : "(no source line)";
}

/** @param {Object<string, *>} point @returns {string} */
function pointText(point) {
  return Object.entries(point).map(([name, value]) => `${name}=${value}`).join(" ");
}

/** @param {string[]} headings @param {Array[]} rows @returns {HTMLElement} */
function table(headings, rows) {
  return element("div", { className: "scroll" }, element("table", {},
    element("tr", {}, headings.map((heading) => element("th", {}, heading))),
    rows.map((row) => element("tr", {}, row.map((cell) => element("td", {}, cell))))));
}

/** Leaves out the rows that have no value. @param {Array[]} rows @returns {HTMLElement} */
function definitions(rows) {
  return element("dl", {}, rows.filter(([, value]) => value?.length).map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

/** @param {number} number @param {string} text @param {string} status @returns {HTMLElement} */
function sourceLine(number, text, status) {
  return element("div", { className: status, title: status }, `${String(number).padStart(5)}  ${text}`);
}
