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
