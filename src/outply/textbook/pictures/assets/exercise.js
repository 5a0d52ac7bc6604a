// Answers typed on the tree, marked against the checks that came with the page.

/** For each node, the elements that hold each part of its answer. */
const fields = new Map();

function addField(tag, node, label, x, y, width) {
  const field = document.createElement(tag);
  field.setAttribute("aria-label", label);
  field.style.cssText = `left:${node.x + x}px;top:${view.tops[node.depth] + y}px;width:${width}px`;
  return byId("answers").appendChild(field);
}

function addFields(node) {
  if (!node.children.length) {
    const width = node.width - 6;
    const cross = addField("button", node, `Cross out leaf ${node.title} under ${node.parent.title}`, -width / 2, node.shapeTop, width);
    cross.style.height = "30px";
    cross.dataset.leaf = node.id;
    cross.addEventListener("click", () => crossOutBranch(node));
    cross.setAttribute("aria-pressed", false);
    fields.set(node.id, { pruned: [cross] });
    return;
  }
  const parts = { value: [addField("input", node, `Value of ${node.title}`, -25, data.looks.valueTop, 50)] };
  if (data.exercise.hasWindows) {
    parts.window = ["α", "β"].map((end, index) => {
      const input = addField("input", node, `${end} of ${node.title}`, -47 + 48 * index, node.windowTop, 46);
      input.placeholder = end;
      return input;
    });
  }
  fields.set(node.id, parts);
  node.children.forEach(addFields);
}

function crossOutBranch(top) {
  const leaves = (node) => (node.children.length ? node.children.flatMap(leaves) : [node]);
  const crosses = leaves(top).map((leaf) => fields.get(leaf.id).pruned[0]);
  const isCrossed = crosses.every((cross) => cross.getAttribute("aria-pressed") === "true");
  for (const cross of crosses) cross.setAttribute("aria-pressed", !isCrossed);
}

/** NaN if the text is not a number. */
function readNumber(text) {
  const plain = text.replace(/[\u2010-\u2014\u2212]/g, "-").replace(/\s/g, "").toLowerCase();
  const [top, bottom = "1", extra] = plain.replace(/inf(inity)?|∞/, "Infinity").split("/");
  return top && bottom && extra === undefined ? Number(top) / Number(bottom) : NaN;
}

/** What is written for one part of a node: null if nothing is. */
function readPart(part, elements) {
  if (part === "pruned") return elements[0].getAttribute("aria-pressed") === "true";
  const texts = elements.map((input) => input.value.trim());
  if (!texts.some(Boolean)) return null;
  if (part === "window") return { sign: "", numbers: texts.map(readNumber) };
  const [, sign = "", rest] = texts[0].replace("<=", "≤").replace(">=", "≥").match(/^([=≤≥])?(.*)$/);
  return { sign, numbers: [readNumber(rest)] };
}

function holds([part, id, expected, signs]) {
  const given = readPart(part, fields.get(id)[part]);
  if (part === "pruned" || given === null || expected === null) return given === expected;
  const isClose = (one, other) => one === other || (isFinite(one - other) && Math.abs(one - other) <= 1e-9 * Math.abs(other));
  return signs.includes(given.sign) && [expected].flat().every((number, at) => isClose(given.numbers[at], number));
}

function report(text, verdict, elements = []) {
  for (const marked of document.querySelectorAll("[aria-invalid]")) marked.removeAttribute("aria-invalid");
  for (const element of elements) element.setAttribute("aria-invalid", true);
  byId("verdict").textContent = text;
  byId("verdict").className = `trying ${verdict}`;
}

function grade() {
  const given = new Set();
  for (const [id, parts] of fields) {
    for (const [part, elements] of Object.entries(parts)) {
      const answer = readPart(part, elements);
      if (answer?.numbers?.some(Number.isNaN)) {
        const wanted = part === "value" ? "a number, such as 3 or <=2" : "two numbers, such as 3 and inf";
        return report(`The ${part} of ${nodes[id].title} needs ${wanted}.`, "wrong", elements);
      }
      if (answer) given.add(part);
    }
  }
  if (!given.size) return report("Nothing is filled in or crossed out yet.", "");
  const firstMistake = (checks) => checks.find((check) => given.has(check[0]) && !holds(check));
  const mistake = firstMistake(data.exercise.checks);
  if (!mistake) {
    const needed = data.exercise.checks.filter(([, , expected]) => expected !== false && expected !== null);
    const blank = [...new Set(needed.map(([part]) => part))].filter((part) => !given.has(part));
    const names = blank.map((part) => (part === "pruned" ? "pruned leaves" : `${part}s`));
    const rest = blank.length ? ` as far as it goes. The ${names.join(" and the ")} are still to do` : "";
    return report(`✓ Correct${rest}.`, "right");
  }
  const fitting = data.exercise.others.find(([, numbers]) => {
    const checks = numbers.map((number) => data.exercise.pool[number]);
    const parts = new Set(checks.map(([part]) => part));
    return [...given].every((part) => parts.has(part)) && !firstMistake(checks);
  });
  const other = fitting ? ` Your answer is right under another convention: ${fitting[0]}.` : "";
  const [part, id, , , why] = mistake;
  return report(`✗ Not yet. ${why}${other}`, "wrong", fields.get(id)[part]);
}
