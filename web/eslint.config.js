// Paths are from the repository's root, so that the tests in bindings/ are linted too.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { ignores: ["web/app/**"], name: "runs in Node", languageOptions: { globals: globals.node } },
];
