// Evaluates the sets of points of analyzer/result/points.h. Products pass 2^53, so the arithmetic is in BigInt.

/** @typedef {Map<string, bigint|string>} Point */

/** @param {*} lo @param {*} hi @returns {function(bigint): boolean} */
function interval(lo, hi) {
  const [first, last] = [lo === null ? -Infinity : BigInt(lo), hi === null ? Infinity : BigInt(hi)];
  return (value) => first <= value && value <= last;
}

const OPERATIONS = {
  times: (a, b) => a * b,
  over: (a, b) => (b <= 0n ? 0n : a / b - (a % b < 0n ? 1n : 0n)),
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  if: (a, b, c) => (a ? b : c),
  and: (a, b) => (a && b ? 1n : 0n),
};

/** @param {string|Array} term @returns {function(Point): bigint} */
function compile(term) {
  if (typeof term === "string") return (point) => point.get(term) ?? 0n;
  const [operation, ...rest] = term;
  if (operation === "sum") {
    const constant = BigInt(rest[0]);
    const addends = rest.flatMap((factor, i) => (i % 2 ? [[BigInt(factor), compile(rest[i + 1])]] : []));
    return (point) => addends.reduce((sum, [factor, value]) => sum + factor * value(point), constant);
  }
  if (operation === "within" || operation === "outside") {
    const [value, has] = [compile(rest[0]), interval(rest[1], rest[2])];
    return (point) => (has(value(point)) === (operation === "within") ? 1n : 0n);
  }
  const [a, b, c] = rest.map(compile);
  return (point) => OPERATIONS[operation](a(point), b(point), c?.(point));
}

/** @param {Object} packed @returns {function(Point): string} the status of the first piece that has the point */
function classifier(packed) {
  const conditions = packed.conditions.map(compile);
  const pieces = packed.pieces.map((piece) => ({ ...piece, choices: Object.entries(piece.choices) }));
  return (point) => {
    const known = [];
    const found = pieces.find((piece) => piece.choices.every(([name, labels]) => labels.includes(point.get(name)))
      && piece.where.every((index) => (known[index] ??= conditions[index](point))));
    return found ? found.status : "outside";
  };
}

/** @param {Object} packed @returns {Map<string, {lo: bigint, hi: bigint, labels: ?string[]}>} a choice runs over its labels' positions */
function parametersOf(packed) {
  const parameters = new Map();
  for (const [side, name, lo, hi] of packed.conditions) {
    if (side === "within" && typeof name === "string" && lo !== null && hi !== null) {
      const known = parameters.get(name) ?? { lo: BigInt(lo), hi: BigInt(hi), labels: null };
      parameters.set(name, { ...known, lo: OPERATIONS.min(known.lo, BigInt(lo)), hi: OPERATIONS.max(known.hi, BigInt(hi)) });
    }
  }
  for (const [name, more] of packed.pieces.flatMap((piece) => Object.entries(piece.choices))) {
    const labels = [...new Set([...(parameters.get(name)?.labels ?? []), ...more])];
    parameters.set(name, { lo: 0n, hi: BigInt(labels.length - 1), labels });
  }
  return parameters;
}
