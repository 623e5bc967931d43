// The page of `shapes`: a graph from top to bottom, with a box for each tensor.

/** @param {Object} node @param {string} key @returns {string} its extents or strides, by name where they have one */
function sizesText(node, key) {
  const rank = Math.max(1, node.ne.findLastIndex((size, axis) => size !== 1 || node.formulas.ne[axis]) + 1);
  const named = (value, axis) => node.formulas[key][axis] ? node.names[key][axis] : `${node.names[key][axis]} = ${value}`;
  return `[${node[key].slice(0, rank).map((value, axis) => node.names[key][axis] ? named(value, axis) : value).join(", ")}]`;
}

/** @param {Object} node @returns {HTMLElement} */
function nodeBox(node) {
  const isLeaf = node.op === "NONE";
  const offset = node.view && (node.offset || node.formulas.offset) ? ` + ${node.names.offset ?? node.offset}` : "";
  return element("div", { id: `node-${node.id}`, className: `tensor${isLeaf ? " leaf" : ""}${node.rules.length ? " culprit" : ""}`, title: node.source },
    element("b", {}, node.type ? node.label : node.op), node.type && !isLeaf ? ` ${node.op}` : "", node.count > 1 && ` ×${node.count}`,
    node.type ? [element("div", {}, `${node.type} ${sizesText(node, "ne")}`), element("div", {}, `nb ${sizesText(node, "nb")}${offset}`)] : element("div", {}, "aborts"),
    element("div", { className: "place" }, placeText(node)), node.rules.map((rule) => badge("failed", rule)));
}

/** A node lies below all its operands, and one with none just above its first reader. @param {Object[]} nodes @returns {Object[][]} */
function levelsOf(nodes) {
  const levels = new Map();
  const operandsOf = (node) => node.operands.filter((id) => levels.has(id));
  for (const node of nodes) levels.set(node.id, Math.max(-1, ...operandsOf(node).map((id) => levels.get(id))) + 1);
  for (const node of nodes.filter((candidate) => operandsOf(candidate).length === 0)) {
    const readers = nodes.filter((reader) => reader.operands.includes(node.id));
    if (readers.length) levels.set(node.id, Math.min(...readers.map((reader) => levels.get(reader.id))) - 1);
  }
  return Object.values(Object.groupBy(nodes, (node) => levels.get(node.id)));
}

/** @param {HTMLElement} graph @param {SVGElement} edges @param {Object[]} nodes @returns {void} */
function drawEdges(graph, edges, nodes) {
  const box = (id) => document.getElementById(`node-${id}`);
  const middle = (of) => of.offsetLeft + of.offsetWidth / 2;
  edges.replaceChildren(...nodes.flatMap((node) => node.operands.filter(box).map((operand) => {
    const [from, to, path] = [box(operand), box(node.id), document.createElementNS(edges.namespaceURI, "path")];
    const [top, bottom] = [from.offsetTop + from.offsetHeight, to.offsetTop];
    path.setAttribute("d", `M${middle(from)} ${top} C${middle(from)} ${top + 30} ${middle(to)} ${bottom - 30} ${middle(to)} ${bottom}`);
    Object.assign(path.dataset, { from: operand, to: node.id });
    return path;
  })));
  graph.onmouseover = ({ target }) => {
    const id = target.closest(".tensor")?.id.slice("node-".length);
    for (const path of edges.children) path.classList.toggle("near", path.dataset.from === id || path.dataset.to === id);
  };
}

/** @param {Object} drawing @param {Object} finding @returns {Array} */
function findingRow(drawing, finding) {
  const node = drawing.nodes.find((candidate) => candidate.rules.includes(finding.rule) && placeText(candidate) === placeText(finding));
  const place = placeText(finding.headline ?? finding);
  return [badge("failed", finding.rule), node ? element("a", { href: `#node-${node.id}` }, place) : `${place} (not in this graph)`, finding.message, finding.cause];
}

/** @param {Object} drawing @returns {void} */
function drawGraph(drawing) {
  const edges = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const graph = element("div", { id: "graph" }, edges, levelsOf(drawing.nodes).map((level) => element("div", { className: "level" }, level.map(nodeBox))));
  document.title = `shapes: ${drawing.name}`;
  document.querySelector("main").replaceChildren(element("div", {}, element("h1", {}, drawing.name),
    definitions([["at", pointText(drawing.point) || "the defaults"], ["here", drawing.definitions.map((text) => element("div", {}, text))], ["ends early", drawing.ending]]),
    drawing.findings.length > 0 && section("findings", "Findings", table(["Rule", "Place", "What", "Fails when"], drawing.findings.map((finding) => findingRow(drawing, finding)))),
    graph));
  drawEdges(graph, edges, drawing.nodes);
  addEventListener("resize", () => drawEdges(graph, edges, drawing.nodes));
}
