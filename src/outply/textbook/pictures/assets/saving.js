// Saves a drawing as a file that stands alone. The web app loads this script too.

const SAVED_LOOKS = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "opacity",
  "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline", "visibility",
];
const MOST_PIXELS_ACROSS = 16_000, MOST_PIXELS = 16e6;

/** `kind` is svg or png. The drawing is read at once, and may change straight afterwards. */
async function savePicture(drawing, name, kind, { x, y, width, height } = drawing.viewBox.baseVal) {
  const copy = drawing.cloneNode(true);
  const [originals, copies] = [drawing, copy].map((top) => [top, ...top.querySelectorAll("*")]);
  copies.forEach((element, at) => {
    const style = getComputedStyle(originals[at]);
    for (const look of ["class", "style", "tabindex", "role"]) element.removeAttribute(look);
    for (const look of SAVED_LOOKS) element.setAttribute(look, style.getPropertyValue(look));
  });
  const paper = document.createElementNS(copy.namespaceURI, "rect");
  const fill = getComputedStyle(document.body).backgroundColor;
  for (const [key, value] of Object.entries({ x, y, width, height, fill })) paper.setAttribute(key, value);
  for (const [key, value] of Object.entries({ width, height, viewBox: `${x} ${y} ${width} ${height}` })) copy.setAttribute(key, value);
  copy.prepend(paper);
  const text = new XMLSerializer().serializeToString(copy);
  let blob = new Blob([text], { type: "image/svg+xml" });
  if (kind === "png") {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
    await image.decode();
    const scale = Math.min(2, MOST_PIXELS_ACROSS / Math.max(width, height), Math.sqrt(MOST_PIXELS / width / height));
    const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: Math.ceil(height * scale) });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    blob = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  saveFile(blob, `${name}.${kind}`);
}

function saveFile(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
