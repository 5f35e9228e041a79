// Rules for all JavaScript in the repository. .ci/javascript runs them from its top folder.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "AssignmentExpression[left.property.name=/^(inner|outer)HTML$/], [property.name='insertAdjacentHTML']",
          message: "Values are text: use textContent or append.",
        },
      ],
    },
  },
  // Embedded .js files run in a page. All else runs in Node, and browser tests also hand functions to a page.
  { files: ["internal/**/*.js", "testdata/browser/**"], languageOptions: { globals: globals.browser } },
  // The scripts of a view are joined into one, since a host loads a single file.
  { files: ["internal/script/view/**/*.js"], languageOptions: { sourceType: "script" } },
  { ignores: ["internal/**/*.js"], languageOptions: { globals: globals.node } },
];
