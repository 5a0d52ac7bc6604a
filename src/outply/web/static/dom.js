// Text only ever enters the page as text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** An element of an SVG that acts as a button does. */
export function pressable(tag, attributes, action, ...children) {
  const keydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return svg(tag, { role: "button", tabindex: 0, click: action, keydown, ...attributes }, ...children);
}

/** Each page gets a new frame. A browser may leave an old one blank, and counts its pages as history. */
export const stepsFrame = (srcdoc) =>
  html("iframe", { title: "The search, step by step", sandbox: "allow-scripts allow-downloads", allow: "fullscreen", srcdoc });

/** `drawing` gives the SVG element to save. */
export const savingButtons = (name, drawing) =>
  ["SVG", "PNG"].map((kind) =>
    html("button", { "aria-label": `Save as ${kind}`, title: "Save the picture", click: () => savePicture(drawing(), name, kind.toLowerCase()) }, kind));

export const show = (element, isShown) => element.toggleAttribute("hidden", !isShown);

export function setOptions(select, pairs, chosen) {
  const isSame = JSON.stringify([...select.options].map((each) => [each.value, each.text])) === JSON.stringify(pairs);
  if (!isSame) select.replaceChildren(...pairs.map(([value, text]) => html("option", { value }, text)));
  select.value = chosen;
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action(event);
  });
}
