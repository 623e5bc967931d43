// The failing node or call, under the tensors that flow into it.

/** @param {Object} tensor @param {boolean} isCulprit @returns {HTMLElement} */
function tensorCard(tensor, isCulprit) {
  const formulas = (key) => tensor.formulas[key].map((formula, axis) => formula && element("div", {}, `${key}${axis} = ${formula}`));
  return element("div", { className: isCulprit ? "tensor culprit" : "tensor" },
    element("b", {}, `${tensor.role}: ${tensor.name.trim() || "(unnamed)"}`), tensor.op !== "NONE" && ` (${tensor.op})`,
    element("div", {}, `${tensor.type} [${tensor.ne.join(", ")}]`),
    tensor.view && element("div", {}, `nb [${tensor.nb.join(", ")}], offset ${tensor.offset}`),
    formulas("ne"), tensor.view && formulas("nb"),
    tensor.formulas.offset && element("div", {}, `offset = ${tensor.formulas.offset}`),
    tensor.made_at && element("div", {}, `made at ${placeText(tensor.made_at)}`));
}

/** @param {Object} finding @returns {HTMLElement} */
function neighbourhood(finding) {
  const tensors = finding.scene?.tensors ?? finding.tensors;
  const named = (role) => tensors.find((tensor) => tensor.role === role);
  const arrow = (text) => element("div", { className: "arrow" }, text);
  const operands = tensors.filter(({ role }) => role !== "node" && !role.endsWith("_parent")).map((tensor) => {
    const parent = named(`${tensor.role}_parent`);
    return element("div", { className: "operand" }, parent && [tensorCard(parent, false), arrow("↓ viewed as")], tensorCard(tensor, false), finding.scene && arrow("↓"));
  });
  return element("div", { className: "neighbourhood" }, element("div", { className: "operands" }, operands),
    finding.scene?.call ? element("div", { className: "tensor culprit" }, finding.scene.call) : named("node") && tensorCard(named("node"), true));
}
