// Holds the app to the oldest browsers that it promises, by MDN's compatibility data. It names each
// feature that one of them lacks: node tools/compatibility.js
//
// TypeScript says which of the platform's interfaces a name in a script belongs to. A script may use
// a name that it tests with `typeof`, and a style sheet anything inside `@supports`.

/** @import { Identifier } from "@mdn/browser-compat-data" */
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import * as css from "css-tree";
import ts from "typescript";

/** app/loading-guard.js tells the user of an older browser the same. */
const OLDEST = {
  chrome: 106,
  chrome_android: 106,
  samsunginternet_android: 20,
  firefox: 110,
  firefox_android: 110,
  safari: 16,
  safari_ios: 16,
};
/** The app, and the npm package but for its files for Node. */
const IN_BROWSERS = /\/(web\/app\/|wasm\/js\/(?!node)).*\.js$/;
/** The board works without these, and only looks plainer. */
const ORNAMENTS = new Set([
  "-webkit-tap-highlight-color",
  "-webkit-touch-callout",
  "cursor",
  "forced-color-adjust",
  "resize",
  "scrollbar-color",
  "scrollbar-width",
  "user-select",
]);

/** @type {Record<"api" | "css" | "javascript", Identifier>} */
const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const web = path.resolve(import.meta.dirname, "..");

/** @typedef {(name: string, feature: Identifier | undefined) => void} Report */

/** @type {(file: string, line: number) => Report} */
const reporter = (file, line) => (name, feature) => {
  const support = feature?.__compat?.support;
  const lacking = Object.entries(OLDEST).filter(([browser, oldest]) => {
    const has = [support && Reflect.get(support, browser)].flat().some((it) => {
      const since = Number.parseFloat(String(it?.version_added).replace("≤", ""));
      const until = Number.parseFloat(it?.version_removed);
      return since <= oldest && !(until <= oldest) && !it.flags && !it.prefix;
    });
    return support && !has;
  });
  if (lacking.length === 0 || ORNAMENTS.has(name)) return;
  const browsers = lacking.map((browser) => browser.join(" ")).join(", ");
  console.error(`${path.relative(web, file)}:${line}: ${name} is not in ${browsers}`);
  process.exitCode = 1;
};

for (const project of ["tsconfig.json", "tsconfig.workers.json"]) checkScripts(project);
for (const name of fs.readdirSync(path.join(web, "app/styles"))) {
  checkStyleSheet(path.join(web, "app/styles", name));
}

function checkScripts(/** @type {string} */ project) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
  const config = ts.getParsedCommandLineOfConfigFile(path.join(web, project), {}, host);
  if (!config) throw new Error(`${project} can't be read`);
  const scripts = config.fileNames.filter((file) => IN_BROWSERS.test(file));
  const declarations = config.fileNames.filter((file) => file.endsWith(".d.ts"));
  const program = ts.createProgram([...scripts, ...declarations], { ...config.options, types: [] });
  const checker = program.getTypeChecker();
  for (const source of scripts.flatMap((file) => program.getSourceFile(file) ?? [])) {
    const tested = Array.from(source.text.matchAll(/typeof (?:navigator\.)?(\w+)/g), (it) => it[1]);
    const visit = (/** @type {ts.Node} */ node) => {
      const { line } = source.getLineAndCharacterOfPosition(node.getStart());
      const report = reporter(source.fileName, line + 1);
      checkSyntax(node, report);
      if (ts.isIdentifier(node) && !tested.includes(node.text)) {
        const declared = symbolOf(node, checker)?.declarations?.[0];
        if (declared && program.isSourceFileDefaultLibrary(declared.getSourceFile())) {
          report(node.text, platformFeature(node.text, declared));
        }
      }
      ts.forEachChild(node, visit);
    };
    visit(source);
  }
}

/** In `const { size } = params`, that is the property, and not the new variable. */
function symbolOf(/** @type {ts.Identifier} */ name, /** @type {ts.TypeChecker} */ checker) {
  const pattern = name.parent.parent;
  return pattern && ts.isObjectBindingPattern(pattern)
    ? checker.getTypeAtLocation(pattern).getProperty(name.text)
    : checker.getSymbolAtLocation(name);
}

/** The data's entry for a global, or for a member of the interface that declares it. */
function platformFeature(/** @type {string} */ name, /** @type {ts.Declaration} */ declared) {
  const { api, javascript } = data;
  const entry = (/** @type {string} */ global) => javascript.builtins[global] ?? api[global];
  const { parent } = declared;
  // The static members of the DOM's classes are in `declare var URL: { … }`.
  const owner = ts.isTypeLiteralNode(parent) ? parent.parent : parent;
  if (!ts.isInterfaceDeclaration(owner) && !ts.isVariableDeclaration(owner)) {
    return entry(name) ?? api[name] ?? api.Window[name];
  }
  const type = owner.name.getText().replace(/^Readonly|Constructor$/g, "");
  // MDN lists a mixin's members, such as ParentNode's, under the classes that have them.
  const classes = entry(type) ? [entry(type)] : [api.Element, api.HTMLElement, api.Navigator];
  return classes.map((it) => it[name] ?? it[`${name}_static`]).find(Boolean);
}

/** ESLint keeps the app to ECMAScript 2022. These are what the oldest browsers lack of that. */
function checkSyntax(/** @type {ts.Node} */ node, /** @type {Report} */ report) {
  const { classes, regular_expressions } = data.javascript;
  if (ts.isClassStaticBlockDeclaration(node)) {
    report("a static block", classes.static.initialization_blocks);
  }
  if (ts.isRegularExpressionLiteral(node) && /\(\?<[=!]/.test(node.text)) {
    report("lookbehind", regular_expressions.lookbehind_assertion);
  }
}

function checkStyleSheet(/** @type {string} */ file) {
  const { properties, selectors, types, "at-rules": atRules } = data.css;
  const sheet = css.parse(fs.readFileSync(file, "utf8"), {
    positions: true,
    parseCustomProperty: true,
  });
  css.walk(sheet, function (node) {
    const report = reporter(file, node.loc?.start.line ?? 0);
    if (node.type === "Atrule" && node.name === "supports") return this.skip;
    if (node.type === "Atrule") report(`@${node.name}`, atRules[node.name]);
    if (node.type === "Declaration") report(node.property, properties[node.property]);
    if (
      node.type === "Identifier" &&
      this.declaration &&
      !ORNAMENTS.has(this.declaration.property)
    ) {
      report(node.name, properties[this.declaration.property]?.[node.name]);
    }
    if (node.type === "Function") {
      const kinds = [types, types.color, types.image, types.gradient];
      report(`${node.name}()`, kinds.map((kind) => kind[node.name]).find(Boolean));
    }
    if (node.type === "Dimension" && /^[dls]v/.test(node.unit)) {
      report(node.unit, types.length.viewport_percentage_units_dynamic);
    }
    if (node.type === "PseudoClassSelector" || node.type === "PseudoElementSelector") {
      report(`:${node.name}`, selectors[node.name]);
    }
    // The parser leaves a nested rule raw, unless it begins with `&`.
    const isRule = node.type === "Rule" || (node.type === "Raw" && node.value.includes("{"));
    if (isRule && this.rule && this.rule !== node) report("nesting", selectors.nesting);
    return undefined;
  });
}
