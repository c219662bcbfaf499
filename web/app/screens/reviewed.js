// A reviewed game: the verdict on each move, the graph and the summary. It needs no engine, so the
// page that `bonduc review --html` writes is made of it too.

/** @import { Node } from "../state/study.js" */
/** @import { Walk } from "./walk.js" */
import { forkOf, nextOf, pathTo } from "../state/study.js";
import { h } from "../ui/dom.js";
import { capital, day, fromCore, t } from "../ui/language.js";
import { moveList } from "../ui/move-list.js";
import { actions, button, unbroken } from "../ui/parts.js";
import { badges, valueList } from "../ui/values.js";
import { accuracyOf, JUDGEMENTS, moveName, sentences, SIDES, worth } from "../ui/words.js";

/** The marked moves of one side, or of both. */
export function mistakesOf(
  /** @type {Node[]} */ mainLine,
  /** @type {Review} */ review,
  side = -1,
) {
  const isMarked = (/** @type {Node} */ { ply }) => review.plies[ply - 1]?.played.judgement;
  return mainLine.filter((node) => isMarked(node) && (side < 0 || node.step?.side === side));
}

/** The values of the moves from the game's position after so many plies. */
export function movesAt(/** @type {Review} */ { plies, next }, /** @type {number} */ ply) {
  return ply === plies.length && next.length > 0 ? next : plies[ply]?.moves;
}

export class Reviewed {
  #walk;
  #review;
  #retry;
  #mainLine;

  /** @param {(side: number, ply?: number) => void} retry */
  constructor(/** @type {Walk} */ walk, /** @type {Review} */ review, retry) {
    this.#walk = walk;
    this.#review = review;
    this.#retry = retry;
    this.#mainLine = walk.study.mainLine;
  }

  /** @returns {View} */
  view() {
    const walk = this.#walk;
    const { node } = walk;
    const fork = forkOf(node);
    const reviewed = fork ? undefined : this.#review.plies[node.ply - 1];
    const moves = (!fork && movesAt(this.#review, node.ply)) || node.analysis?.moves;
    const { judgement, mark } = reviewed?.played ?? {};
    const isAtEnd = node === this.#mainLine.at(-1) && !node.scene.end;
    const remark = [
      judgement &&
        capital(
          t("{judgement}: {move} was better.", {
            judgement: JUDGEMENTS[judgement],
            move: reviewed?.best.move,
          }),
        ),
      isAtEnd
        ? fromCore(this.#review.ending)
        : moves && t("Values are {side}'s.", { side: SIDES[node.scene.mover] }),
    ];
    const { back, forward, first, last, flip } = walk.controls;
    const next = this.#mistake(1);
    const toMistake = {
      label: t("Next mistake"),
      icon: "error",
      bare: true,
      disabled: !next,
      run: () => walk.goTo(next),
    };
    const toGame = {
      label: t("Back to the game"),
      icon: "undo",
      bare: true,
      run: walk.leaveVariation,
    };
    return {
      board: {
        ...walk.board(),
        badges: badges(moves),
        hint: fork && node.children[0]?.step?.from,
        mark: judgement && { text: mark ?? "", tone: judgement },
      },
      ...walk.caption(sentences(...remark)),
      controls: [first, back, forward, last, fork ? toGame : toMistake, flip],
      cards: [
        {
          name: t("Verdict"),
          id: "Verdict",
          body: fork ? this.#variation(fork) : this.#verdict(reviewed),
        },
        { name: t("Moves"), fills: true, body: moveList(walk.study, walk.goTo, this.#review) },
        { name: t("Graph"), below: true, body: this.#graph() },
        { name: t("Summary"), id: "Summary", below: true, body: this.#summary() },
      ],
      pick: (place) => walk.play(place),
      keys: {
        ...walk.keys,
        m: toMistake.run,
        M: () => walk.goTo(this.#mistake(-1)),
        b: () => reviewed && !reviewed.played.best && walk.follow(reviewed.best.line, node.parent),
      },
    };
  }

  /** The ply of the game that is shown, or that the variation is in place of. */
  get #ply() {
    return Math.min((forkOf(this.#walk.node) ?? this.#walk.node).ply, this.#mainLine.length - 1);
  }

  /** The next marked move, in either direction, going round at the end. */
  #mistake(/** @type {1 | -1} */ direction) {
    const marked = mistakesOf(this.#mainLine, this.#review);
    if (direction < 0) marked.reverse();
    return marked.find(({ ply }) => direction * (ply - this.#ply) > 0) ?? marked.at(0);
  }

  #verdict(/** @type {ReviewedPly | null | undefined} */ reviewed) {
    const walk = this.#walk;
    const { step, parent, ply } = walk.node;
    if (!step) return [h("h3", {}, t("The game")), this.#story()];
    if (!reviewed) return h("p", {}, t("{move} was not reviewed.", { move: moveName(step) }));
    const { played, best, moves } = reviewed;
    const quality =
      moves.length === 1 ? t("the only move") : played.best ? t("the best move") : t("a good move");
    const judged = played.judgement ? JUDGEMENTS[played.judgement] : quality;
    const verdict = reviewed.imposed ? t("part of the imposed opening") : judged;
    const follow = (/** @type {Valued} */ { line }) => walk.follow(line, parent);
    return h(
      "div.verdict",
      {},
      h(
        "h3",
        {},
        t("{move} is", { move: moveName(step) }),
        " ",
        h("span", { class: played.judgement && `chip ${played.judgement}` }, verdict),
      ),
      valueList(played.best ? [played] : [best, played], step.side, {
        play: (valued) => valued !== played && follow(valued),
        follow,
        note: (valued) => (valued === played ? t("Played") : t("Better")),
      }),
      actions([
        !played.best && { label: t("Better line"), icon: "eye", run: () => follow(best) },
        played.judgement && {
          label: t("Find it"),
          icon: "train",
          run: () => this.#retry(step.side, ply),
        },
      ]),
    );
  }

  #variation(/** @type {Node} */ fork) {
    const walk = this.#walk;
    const { node } = walk;
    if (!fork.step || !fork.parent) return null;
    const instead = nextOf(fork.parent)?.step;
    const move = moveName(fork.step);
    const title = instead
      ? t("Variation: {move} in place of {other}", { move, other: instead.move })
      : t("Variation: {move} after the game's last move", { move });
    const first = movesAt(this.#review, fork.ply - 1)?.find(({ move }) => move === fork.step?.move);
    const letters = pathTo(node)
      .slice(fork.ply)
      .map(({ step }) => step?.move);
    const isBestPlay = first?.line.startsWith(letters.join(""));
    const now = node.analysis?.moves[0];
    const value =
      first && (node === fork || (isBestPlay && !now))
        ? t("For {side}, with best play: {value}.", {
            side: SIDES[fork.step.side],
            value: worth(first),
          })
        : now &&
          t("For {side}, with {move} next: {value}.", {
            side: SIDES[node.scene.mover],
            move: now.move,
            value: worth(now),
          });
    return [
      h("h3", {}, title),
      value && h("p", {}, value),
      h(
        "p.quiet",
        {},
        t("A green ring marks the line's next move, and a dotted ring the last one."),
      ),
      actions([{ label: t("Leave the variation"), icon: "undo", run: walk.leaveVariation }]),
      h("p.quiet.for-keyboards", {}, t("Escape does that too.")),
    ];
  }

  #graph() {
    const { step } = this.#mainLine[this.#ply];
    return graph(this.#review, {
      ply: this.#ply,
      words: step ? moveName(step) : t("The start"),
      names: SIDES,
      goTo: (ply) => this.#walk.goTo(this.#mainLine[ply]),
    });
  }

  #story() {
    const { ending, turn, proof } = this.#review;
    const { study, goTo } = this.#walk;
    const link = (
      /** @type {(move: string) => string} */ words,
      /** @type {string} */ icon,
      /** @type {number} */ index,
    ) => {
      const node = this.#mainLine[index + 1];
      return node.step && { label: words(moveName(node.step)), icon, run: () => goTo(node) };
    };
    const details = [study.tag("Event"), study.tag("Site"), day(study.tag("Date") ?? "")]
      .filter(Boolean)
      .join(" · ");
    return [
      h(
        "p",
        {},
        unbroken(sentences(fromCore(ending), turn === null && t("Neither side made a mistake."))),
      ),
      details && h("p.quiet", {}, details),
      actions([
        turn !== null && link((move) => t("It turned at {move}", { move }), "turn", turn),
        proof !== null &&
          link(
            (move) => t("{result} from {move}", { result: fromCore(proof.words), move }),
            "check",
            proof.ply,
          ),
      ]),
    ];
  }

  #summary() {
    const { names } = this.#walk.study;
    const player = (/** @type {PlayerSummary} */ summary, /** @type {number} */ side) => {
      const count = mistakesOf(this.#mainLine, this.#review, side).length;
      /** @type {[Judgement, number, string][]} */
      const counts = [
        [
          "inaccuracy",
          summary.inaccuracies,
          t("{n} {n|inaccuracy|inaccuracies}", { n: summary.inaccuracies }),
        ],
        ["mistake", summary.mistakes, t("{n} {n|mistake|mistakes}", { n: summary.mistakes })],
        ["blunder", summary.blunders, t("{n} {n|blunder|blunders}", { n: summary.blunders })],
      ];
      const { accuracy, best_moves, moves } = summary;
      const figures = [
        accuracy !== null && accuracyOf(accuracy),
        t("{best} of {n} {n|move|moves} best", { best: best_moves, n: moves }),
      ];
      return h(
        "div.player",
        {},
        h("h3", {}, names[side], names[side] !== SIDES[side] && h("small", {}, ` ${SIDES[side]}`)),
        h("p.quiet", {}, figures.filter(Boolean).join(" · ")),
        h(
          "p.tones",
          {},
          counts.map(([kind, number, words]) =>
            h("span.chip", { class: number > 0 && kind }, words),
          ),
        ),
        button({
          label: t("Retry"),
          fullName: t("Retry {side}'s mistakes", { side: SIDES[side] }),
          icon: "retry",
          disabled: !count,
          run: () => this.#retry(side),
        }),
      );
    };
    return [this.#review.players.map(player), this.#story()];
  }
}

/** In pixels. A click this near a dot is on it. */
const DOT_REACH = 9;

/**
 * South's chances through a game. It is also a slider that moves through the game.
 * @param {Review} review
 * @param {{ply: number, words: string, names: string[], goTo: (ply: number) => void}} cursor
 */
function graph({ plies, turn }, { ply, words, names, goTo }) {
  const shares = [plies[0]?.south[0] ?? 0.5];
  for (const reviewed of plies) shares.push(reviewed?.south[1] ?? shares[shares.length - 1]);
  const point = (/** @type {number} */ at) => ({ x: at / plies.length, y: 1 - shares[at] });
  const curve = shares.map((_, at) => `${point(at).x},${point(at).y}`).join(" ");
  const dots = plies.flatMap((reviewed, index) => {
    const judgement = reviewed?.played.judgement;
    return judgement ? [{ at: index + 1, judgement, ...point(index + 1) }] : [];
  });

  const seek = (/** @type {PointerEvent} */ event) => {
    if (event.buttons !== 1) return;
    const box = /** @type {Element} */ (event.currentTarget).children[0].getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const away = (/** @type {{x: number, y: number}} */ dot) =>
      Math.hypot(dot.x * box.width - x, dot.y * box.height - y);
    const [near] = dots.filter((dot) => away(dot) <= DOT_REACH).sort((a, b) => away(a) - away(b));
    goTo(near?.at ?? Math.round(Math.min(Math.max(x / box.width, 0), 1) * plies.length));
  };

  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": t("South's chances, move by move"),
    "aria-valuemin": 0,
    "aria-valuemax": plies.length,
    "aria-valuenow": ply,
    "aria-valuetext": `${words}. ${t("South can expect {n}%", { n: Math.round(100 * shares[ply]) })}`,
    onpointerdown: seek,
    onpointermove: seek,
  };
  const plot = h(
    "div.plot",
    {},
    h(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
      h("polygon.area", { points: `0,0.5 ${curve} 1,0.5` }),
      h("path.level", { d: "M0 .5H1" }),
      h("polyline.curve", { points: curve }),
    ),
    h("i.cursor", { "--x": point(ply).x }),
    dots.map(({ at, judgement, x, y }) =>
      h(`i.dot.${judgement}`, {
        class: at - 1 === turn && "turn",
        "data-ply": at,
        "--x": x,
        "--y": y,
      }),
    ),
  );
  const [south, north] = names.map((name) => h("p.axis", {}, t("{who} is winning", { who: name })));
  return [south, h("div.graph", slider, plot), north];
}
