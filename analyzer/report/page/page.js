// The sections of the page.

/** @param {string} id @param {string} title @param {...*} children @returns {HTMLElement} */
function section(id, title, ...children) {
  return element("section", { id }, element("h2", {}, title), children);
}

/** @param {Object} report @param {string} file @returns {Object<string, string>} by line number */
function linesOf(report, file) {
  return Object.hasOwn(report.sources, file) ? report.sources[file] : {};
}

/** @param {Object} report @returns {HTMLElement} */
function architectures(report) {
  const order = ["failed", "unknown", "passed", "proved"];
  const rows = report.architectures.toSorted((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict)).map((subject) => [
    subject.name, badge(subject.verdict), String(subject.regions),
    [report.findings.map((finding, index) => finding.architectures.includes(subject.name) && [element("a", { href: `#finding-${index + 1}` }, `${index + 1}. ${finding.rule}`), " "]), subject.undecided]]);
  const counts = order.map((verdict) => [verdict, report.architectures.filter((subject) => subject.verdict === verdict).length]);
  return section("architectures", "Architectures",
    element("p", {}, counts.filter(([, count]) => count).map(([verdict, count]) => [badge(verdict, `${count} ${verdict}`), " "])),
    table(["Architecture", "Verdict", "Runs", "Why"], rows));
}

/** @param {Object} report @param {Object} finding @param {number} index @returns {HTMLElement} */
function findingArticle(report, finding, index) {
  const map = report.maps?.find((candidate) => candidate.finding === finding.fingerprint);
  const place = finding.headline ?? finding;
  const lines = Object.entries(linesOf(report, place.file)).filter(([number]) => Math.abs(number - place.line) <= 4);
  return element("article", { id: `finding-${index + 1}` },
    element("h3", {}, `${index + 1}. ${finding.message} `, badge("failed", finding.rule)), element("code", {}, placeText(place)),
    lines.length > 0 && element("pre", {}, lines.map(([number, text]) => sourceLine(number, text, Number(number) === place.line ? "failed" : ""))),
    neighbourhood(finding),
    definitions([["new", finding.remark], ["effect", finding.effect], ["fails at", placeText(finding) !== placeText(place) && placeText(finding)],
      ["cause", finding.cause !== finding.condition && finding.cause], ["fails when", finding.condition], ["for example", pointText(finding.witness)],
      ["command", finding.command], [finding.command && !finding.works_with_command ? "passes at" : "works with", pointText(finding.works_with ?? {})], ["rounded at", finding.rounded_at && placeText(finding.rounded_at)],
      ["called from", finding.trace.slice(1).map((frame) => element("div", {}, `${placeText(frame)} in ${frame.function}`))],
      ["in", finding.architectures.join(", ")]]),
    map && new PointMap(map).root);
}

/** @param {Object} report @param {Object[]} maps @returns {HTMLElement} */
function mapChooser(report, maps) {
  const fixed = (map) => Object.entries(report.settings.find((setting) => setting.index === map.setting)?.fixed ?? {});
  const differs = ([name, value]) => 2 * report.settings.filter((setting) => (setting.fixed[name] ?? value) === value).length <= report.settings.length;
  const title = (map) => `${map.architecture ?? ""} setting ${map.setting + 1} ${pointText(Object.fromEntries(fixed(map).filter(differs)))}`;
  const holder = element("div", {}, new PointMap(maps[0]).root);
  const choice = element("select", { name: "map", onchange: () => holder.replaceChildren(new PointMap(maps[choice.selectedIndex]).root) },
    maps.map((map) => element("option", {}, title(map))));
  return section("maps", "Points", maps.length > 1 && element("div", { className: "controls" }, labelled("map", choice)), holder);
}

/** @param {Object} report @returns {HTMLElement} */
function coverage(report) {
  const statuses = ["failed", "undecided", "unreached", "proved"];
  const files = [...Map.groupBy(report.coverage.calls, (call) => call.file)].map(([file, calls]) => {
    const proved = calls.filter((call) => call.status === "proved").length;
    const lines = () => [...Map.groupBy(calls, (call) => call.line)].map(([line, onLine]) =>
      sourceLine(line, linesOf(report, file)[line] ?? onLine[0].callee, statuses.find((status) => onLine.some((call) => call.status === status))));
    const listing = element("pre", {});
    const details = element("details", { ontoggle: () => listing.replaceChildren(...lines()) },
      element("summary", {}, element("meter", { value: proved / calls.length }), ` ${file}: ${proved} of ${calls.length} proved `,
        calls.some((call) => call.status === "failed") && badge("failed")), listing);
    return { details, isReached: calls.some((call) => call.status !== "unreached") };
  });
  const listed = (isReached) => files.filter((file) => file.isReached === isReached).map((file) => file.details);
  return section("coverage", "Coverage of graph-building calls",
    element("p", {}, statuses.map((status) => [badge(status, `${report.coverage[status]} ${status}`), " "])), listed(true),
    listed(false).length > 0 && element("details", {}, element("summary", {}, `Files that no run reached: ${listed(false).length}`), listed(false)));
}

/** @param {Object} report @returns {HTMLElement} */
function scope(report) {
  const list = (items) => items.map((item) => element("div", {}, item));
  const { kernels, backends, other, assertions, no_contract: noContract } = report.unchecked;
  return section("scope", "What was checked, and what was not", definitions([
    ["rules for", report.backends.join(", ")], ["assumed", list(report.assumptions)], ["left to CI", report.left.join(", ")],
    ["refused", list(report.refusals.map((refusal) => `${refusal.regions} with status ${refusal.status} ${refusal.message}`))],
    ["kernels with no rules", kernels.join(", ")], ["assertions with no rule", [...new Set(assertions.map(({ op }) => op))].join(", ")],
    ["backends with no rules", backends.join(", ")], ["no contract", noContract.join(", ")], ["not checked", list(other)],
    ["after an abort", [...report.findings, ...report.accepted].some((finding) => finding.aborts) && "nothing was checked"]]),
  report.settings.length > 0 && table(["Setting", "Ranges", "Held fixed"], report.settings.map((setting) => [String(setting.index + 1), pointText(setting.ranges), pointText(setting.fixed)])));
}

/** @param {Object} report @returns {void} */
function drawPage(report) {
  const maps = (report.maps ?? []).filter((map) => !map.finding);
  const notes = [
    ...report.undecided.map((part) => [badge("undecided"), placeText(part), `${part.reason}, in ${part.part}`]),
    ...report.warnings.map((warning) => [badge("undecided", "warning"), placeText(warning), warning.message]),
    ...report.accepted.map((finding) => [badge("accepted", finding.accepted), placeText(finding), `${finding.message} [${finding.rule}] ${finding.remark ?? ""}`]),
    ...report.accepted_undecided.map((part) => [badge("accepted", "baseline"), placeText(part), `${part.reason}, in ${part.part}`])];
  document.title = `${report.verdict}: ${report.name ?? "shapeproof"}`;
  document.querySelector("main").replaceChildren(element("div", {},
    element("h1", {}, `${report.name ?? "shapeproof"} `, badge(report.verdict)),
    report.verdict === "error" ? element("pre", {}, report.error) : [
      element("p", {}, `Findings: ${report.findings.length}. Undecided parts: ${report.undecided.length}. Runs: ${report.stats.regions}.`),
      report.architectures.length > 0 && architectures(report),
      report.findings.length > 0 && section("findings", "Findings", report.findings.map((finding, index) => findingArticle(report, finding, index))),
      notes.length > 0 && section("notes", "Undecided and accepted", table(["Kind", "Place", "What"], notes)),
      maps.length > 0 && mapChooser(report, maps), report.coverage && coverage(report), scope(report)]));
}
