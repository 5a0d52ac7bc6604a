import js from "@eslint/js";
import globals from "globals";

const rules = { ...js.configs.recommended.rules, eqeqeq: "error", "prefer-const": "error", "no-eval": "error" };
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

export default [
  {
    files: ["src/outply/web/static/*.js"],
    languageOptions: { globals: { ...globals.browser, savePicture: "readonly", saveFile: "readonly" } },
    rules: { ...rules, "no-restricted-properties": ["error", ...markup] },
  },
  {
    files: ["src/outply/exporting/static/*.mjs"],
    languageOptions: { globals: globals.browser },
    rules: { ...rules, "no-restricted-properties": ["error", ...markup] },
  },
  {
    // These are joined into one script, so each uses the others' names.
    files: ["src/outply/textbook/pictures/assets/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { ...rules, "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
