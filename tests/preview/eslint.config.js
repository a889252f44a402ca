// For the page, which scripts/lint copies to page/, and for its tests.
import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc", "write", "cssText"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }], "no-nested-ternary": "error", "no-eval": "error", "no-implied-eval": "error" } },
  { files: ["*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "A file's text must stay text." }))],
      "no-restricted-syntax": [
        "error",
        { selector: "ImportDefaultSpecifier, ImportNamespaceSpecifier, ExportDefaultDeclaration", message: "preview/page.c joins only named imports." },
      ],
    },
  },
];
