const { configs } = require("@eslint/js");
const { browser } = require("globals");

module.exports = [
  configs.recommended,
  {
    languageOptions: { globals: browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
