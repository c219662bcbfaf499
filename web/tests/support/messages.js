// The messages that need translating, as they are found in the source.

import fs from "node:fs";
import path from "node:path";
import ts from "typescript";

const root = path.resolve(import.meta.dirname, "../../..");

function filesIn(place, ending) {
  const at = path.join(root, place);
  if (place.endsWith(ending)) return [at];
  const names = fs.readdirSync(at, { recursive: true }).filter((name) => name.endsWith(ending));
  return names.sort().map((name) => path.join(at, name));
}

/** Two words in a row, or a capitalised one before a number. */
const SENTENCE = /[a-z]{2} [a-z]|^\s*[A-Z][a-z]*,? \w/;
/** Texts that look like a message, and are stored or compared as they are. */
const NOT_SHOWN = /^(Player [12]|Bonduc, level |M[\d .]+\w.*)$/;

/** What is passed to `t`. It throws at a sentence that isn't, and at a `t` that it can't read. */
export function appMessages() {
  const messages = new Set();
  for (const file of filesIn("web/app", ".js")) {
    const visit = (node) => {
      if (ts.isCallExpression(node) && node.expression.getText() === "t") {
        const [message, ...values] = node.arguments;
        if (!ts.isStringLiteral(message))
          throw new Error(`${file}: ${node.getText()} is not written out`);
        messages.add(message.text);
        return values.forEach(visit);
      }
      const isText = ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node);
      if (isText && SENTENCE.test(node.text) && !NOT_SHOWN.test(node.text)) {
        throw new Error(`${file}: "${node.text}" is not translated`);
      }
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(file, fs.readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true));
  }
  return [...messages].sort();
}

/** The parts of the core whose every sentence can reach the board. */
const SPEAKERS = [
  "src/api",
  "src/notation/read",
  "src/notation/moves.rs",
  "src/notation/position.rs",
  "src/notation/record.rs",
  "src/notation/tags.rs",
  "src/notation/text.rs",
  "src/game/ending.rs",
  "src/game/moves.rs",
  "src/game/position.rs",
  "src/game/rules.rs",
  "src/analysis/puzzles/mod.rs",
  "src/analysis/review/mod.rs",
  "src/analysis/solve/solution.rs",
  "src/play",
];

/** Texts of those files that are for the terminal, a page's template or a file's tags. */
const NOT_FOR_THE_BOARD = [
  /^\/\* |^"the |^ ?from "/,
  /^, to move|^it turned at|^no move was marked|'s win$|^the draw|is proven from|^the result is open|^south at least/,
  /^bonduc match|^bonduc, level/,
];

/** Texts that the core puts together from parts. They are translated in each of their whole forms. */
const PUT_TOGETHER = {
  "line {}: ": ["line {}: {}"],
  "follows a result, and is taken for a remark": ["{} follows a result, and is taken for a remark"],
  "follows a tab, and is played as moves": ["{} follows a tab, and is played as moves"],
  "follows a tab, and is taken for a remark": ["{} follows a tab, and is taken for a remark"],
  "{}{} (pits {})": ["{} (pits {})", "{} (pits {}) or {}"],
  "move {} is {}{}, but the last seed from that pit falls on {}": [
    "move {} is {}, but the last seed from that pit falls on {}",
  ],
  " on each side": ["{} to {} on each side", "1 to 12", "0 to 11"],
  "result tag": [],
  "the {} says {}, but the moves end with {}": [
    "the Result tag says {}, but the moves end with {}",
    "the text says {}, but the moves end with {}",
  ],
  " ({}-{})": ["a win for {} ({})", "a draw ({})"],
  "the game ended {} by {}{}": ["the game ended {} by {}"],
  ", though play went on": ["the game ended {} by {}, though play went on"],
  "the record gives {}": ["the record gives {}", "the record gives {}, {}"],
  "{} lost {}": [],
  "on time": ["{} lost on time"],
};

/** A message without the names of its values, its first capital and its last stop. */
export function wording(message) {
  return message
    .replace(/\{[^}]*\}/g, "{}")
    .replace(/^./, (it) => it.toLowerCase())
    .replace(/\.$/, "");
}

/** The wording of `all` their strings, and of those that are `sentences` for the board. */
export function coreMessages() {
  const strings = SPEAKERS.flatMap((place) => filesIn(place, ".rs")).flatMap((file) => {
    const [code] = fs.readFileSync(file, "utf8").split("#[cfg(test)]\nmod tests");
    const tokens = code.matchAll(
      /\/\/.*|'\\?"'|(expect\(|panic!\(|reason = |to_string = )?"((?:[^"\\]|\\[^])*)"/g,
    );
    const texts = [...tokens].filter(([, isInternal, text]) => text && !isInternal);
    return texts.map(([, , text]) => wording(text.replace(/\\\n\s*/g, "").replaceAll('\\"', '"')));
  });
  const whole = [...new Set(strings)].flatMap((text) =>
    Object.hasOwn(PUT_TOGETHER, text) ? PUT_TOGETHER[text] : text,
  );
  const isSentence = (text) =>
    /[a-z]{2}/.test(text) && /\S \S/.test(text) && !NOT_FOR_THE_BOARD.some((it) => it.test(text));
  return { all: new Set(whole), sentences: whole.filter(isSentence) };
}
