// Files into the page.

import { Refusal } from "./api.js";

/** As base 64, that is what a request may hold. */
const MAX_BYTES = 3_000_000;

export async function encoded(blob) {
  if (blob.size > MAX_BYTES) throw new Refusal({ error: "The page opens files of up to 3 MB. Split this one.", field: "data" });
  return btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** A file may be dropped anywhere, in any view. */
export function onDrop(action) {
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") action(event.dataTransfer.files[0]);
    });
  }
}
