// Paths are from the repository's root, so that bindings/ is linted too.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  // tools/compatibility.js checks the rest of what old browsers need.
  { files: ["web/app/**", "bindings/wasm/js/**"], languageOptions: { ecmaVersion: 2022 } },
  {
    files: ["web/app/loading-guard.js", "web/app/language-choice.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script" },
    rules: { "no-var": "off" },
  },
  { ignores: ["web/app/**"], name: "runs in Node", languageOptions: { globals: globals.node } },
];
