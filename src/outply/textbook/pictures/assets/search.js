// The search as data: what is known about each node after any number of steps.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const nodes = data.nodes.map(
  ([children, leaves, title, glyph, width, shapeTop, windowTop, bottom, folded, foldedWidth, hasCaption], id) => ({
    id, children, leaves, title, width, shapeTop, windowTop, bottom, foldedWidth, hasCaption,
    glyph: data.pool[glyph],
    folded: data.pool[folded],
    parent: null,
    depth: 0,
    steps: [],
    prunedAt: Infinity,
    isCutOff: false,
    isOnLine: false,
  }),
);

// Step 0 is the tree before the search begins.
const steps = [{
  node: null, key: "", read: 0, pruned: Number(data.grows), root: "?", isCut: false,
  reason: "Press Next, the right arrow or Space to take a step. Click a triangle to fold its branch.",
}];

for (const [id, key, marks, reason, root, cutOff, ...asides] of data.steps) {
  const before = steps.at(-1);
  const step = {
    node: nodes[id],
    key: data.pool[key],
    marks: new Map([[id, marks], ...asides]),
    reason: data.pool[reason],
    read: before.read + ["read", "backup"].includes(data.pool[key]),
    pruned: before.pruned + (data.pool[key] === "expand"),
    root: data.pool[root] || before.root,
    isCut: cutOff.length > 0 || data.pool[key] === "backup",
  };
  for (const child of cutOff) {
    Object.assign(nodes[child], { prunedAt: steps.length, isCutOff: true });
    step.pruned += nodes[child].leaves;
  }
  for (const marked of step.marks.keys()) nodes[marked].steps.push(steps.length);
  steps.push(step);
}

// A parent's id is below its children's.
for (const node of nodes) {
  node.children = node.children.map((id) => nodes[id]);
  for (const child of node.children) {
    child.parent = node;
    child.depth = node.depth + 1;
    child.prunedAt = Math.min(child.prunedAt, node.prunedAt);
  }
}
for (const id of data.line) nodes[id].isOnLine = true;

/** The node's latest step among the first `count`, if it has had one. */
function latestStep(node, count) {
  return steps[node.steps.findLast((number) => number <= count)];
}

function ancestry(node) {
  const found = new Set();
  for (let each = node; each; each = each.parent) found.add(each);
  return found;
}
