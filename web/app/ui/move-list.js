// A study's moves, with their marks, comments and variations.

/** @import { Node, Study } from "../state/study.js" */
import { lineFrom, nextOf } from "../state/study.js";
import { withoutClock } from "../state/tree.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { clockFace, JUDGEMENTS, moveName, moveNumber, sentences } from "./words.js";

/** The last list that was made for each study, and what it was made from. @type {WeakMap<Study, [unknown[], Markup]>} */
const made = new WeakMap();

/** `review` adds its marks after the user's own. */
export function moveList(
  /** @type {Study} */ study,
  /** @type {(node: Node) => void} */ goTo,
  /** @type {Review | undefined} */ review = undefined,
) {
  const inputs = [study.revision, study.node, goTo, review];
  const [oldInputs, oldList] = made.get(study) ?? [];
  if (oldList && inputs.every((input, index) => input === oldInputs?.[index])) return oldList;
  const tabStop = study.node.step ? study.node : study.root.children[0];

  /** @type {(node: Node, isMain: boolean, isNumbered: boolean) => Content} */
  const move = (node, isMain, isNumbered) => {
    const { step, marks, ply } = node;
    if (!step) return null;
    const { judgement, mark } = (isMain && review?.plies[ply - 1]?.played) || {};
    const isTurn = isMain && review?.turn === ply - 1;
    // The name holds the words on the button, so that voice control can find it.
    const capture = step.captured > 0 ? ` ${t("+{n} captured", { n: step.captured })}` : "";
    const { left } = withoutClock(node.comment);
    const time = left !== undefined && clockFace(left);
    const name = sentences(moveName(step) + marks.join(" ") + capture, time);
    const words = [name, judgement && JUDGEMENTS[judgement], isTurn && t("turning point")];
    const props = {
      "aria-label": words.filter(Boolean).join(", "),
      "aria-current": node === study.node ? "step" : undefined,
      tabindex: node === tabStop ? 0 : -1,
      onclick: () => goTo(node),
    };
    return h(
      "button.move",
      props,
      (isNumbered || step.side === 0) && h("small", {}, moveNumber(step)),
      h("b", {}, step.move, marks.join(" ")),
      step.captured > 0 && h("small", {}, `+${step.captured}`),
      judgement && h(`span.chip.${judgement}`, {}, mark),
      isTurn && icon("turn"),
      time && h("small.time", {}, ` ${time}`),
    );
  };

  /** @type {(first: Node, isMain: boolean) => Content[]} */
  const line = (first, isMain) => {
    /** @type {Content[]} */
    const parts = [];
    /** A move of South's and its reply, which no line break parts. @type {Content[]} */
    const pair = [];
    const close = () => pair.length > 0 && parts.push(h("span.pair", {}, pair.splice(0)));
    let isNumbered = true;
    for (const node of lineFrom(first)) {
      const { parent } = node;
      const others = parent && nextOf(parent) === node ? parent.children.slice(1) : [];
      const variations = node.endsGame ? [...others, ...node.children] : others;
      const { words } = withoutClock(node.comment);
      if (node.step) pair.push(move(node, isMain, isNumbered));
      isNumbered = !node.step || Boolean(words) || variations.length > 0;
      if (isNumbered || node.step?.side === 1) close();
      parts.push(
        words && h("p.comment", {}, words),
        variations.map((other) =>
          h("div.variation", { role: "group", "aria-label": t("Variation") }, line(other, false)),
        ),
      );
    }
    close();
    return parts;
  };

  const preface = study.tag("Comment");
  const list = h(
    "div.moves",
    {},
    preface && h("p.comment", {}, preface),
    line(study.root, true),
    !study.root.children[0] && h("p.quiet", {}, t("No moves yet.")),
  );
  made.set(study, [inputs, list]);
  return list;
}
