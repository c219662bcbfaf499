"use strict";
const game = JSON.parse(document.getElementById("data").textContent);
const byId = id => document.getElementById(id);
const LETTERS = "ABCDEFabcdef";
// Moves played on the board. With `detour` above 0, the last is replaced by so many of the better line.
let plies = 0, detour = 0;

// Children that are strings become text nodes, so nothing from the game's file is ever markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

function button(className, onclick, ...children) {
  return Object.assign(html("button", { class: className }, ...children), { onclick });
}

const signed = seeds => (seeds < 0 ? "−" : "+") + Math.abs(seeds).toFixed(1);
const percent = chance => `${Math.min(99, Math.round(100 * chance))}%`;
const isSouth = step => step.from < 6;
const betterLine = () => game.moves[plies - 1]?.review?.better;

function spell(step) {
  const captured = step.taken.reduce((sum, seeds) => sum + seeds);
  return captured ? `${step.move}+${captured}` : step.move;
}

function describe(worth) {
  const result = worth.win === 1 ? "win" : worth.draw === 1 ? "draw" : "loss";
  const chances = `win ${percent(worth.win)}, draw ${percent(worth.draw)}, loss ${percent(worth.loss)}`;
  return `${signed(worth.lead)} seeds; ${worth.proven ? `a proven ${result}` : chances}`;
}

// Seeds lie on a sunflower's spiral, so that adding one leaves the others in place.
function heap(x, y, count, twist, room, stretch) {
  const spacing = Math.min(11.5, room / Math.sqrt(count));
  return Array.from({ length: count }, (_, seed) => {
    const angle = seed * 2.39996 + twist, distance = spacing * Math.sqrt(seed + 0.35);
    const cx = x + distance * Math.cos(angle), cy = y + stretch * distance * Math.sin(angle);
    return svg("ellipse", { class: "seed", cx, cy, rx: 10.5, ry: 9, transform: `rotate(${seed * 67} ${cx} ${cy})` });
  });
}

function drawBoard() {
  const step = detour ? betterLine()[detour - 1] : game.moves[plies - 1]?.step;
  const board = step?.board ?? game.start;
  const better = !detour && game.moves[plies - 1]?.review?.judgement ? betterLine()[0].from : -1;
  const pits = board.pits.flatMap((seeds, pit) => {
    const x = 175 + 102 * (pit < 6 ? pit : 11 - pit), y = pit < 6 ? 226 : 104, labelY = pit < 6 ? 308 : 40;
    const taken = step?.taken[pit];
    const state = taken ? "captured" : pit === step?.from ? "sown" : pit === better ? "better" : "";
    return [
      svg("circle", { class: `pit ${state}`, cx: x, cy: y, r: 46 }),
      ...heap(x, y, seeds, pit, 34, 1),
      svg("text", { class: "taken", x, y: y + 11 }, taken ? `−${taken}` : ""),
      svg("text", { x, y: labelY }, svg("tspan", { class: "letter" }, `${LETTERS[pit]} `), `${seeds}`),
    ];
  });
  const stores = board.stores.flatMap((seeds, side) => {
    const x = side ? 66 : 794;
    return [
      svg("rect", { class: "pit", x: x - 44, y: 62, width: 88, height: 206, rx: 44 }),
      ...heap(x, 165, seeds, side, 32, 2.5),
      svg("text", { x: side ? x + 6 : x - 6, y: side ? 48 : 300 }, svg("tspan", { class: "letter" }, side ? "N " : "S "), `${seeds}`),
    ];
  });
  byId("pits").replaceChildren(...pits, ...stores);
  byId("board").setAttribute("aria-label", `Pits A to f: ${board.pits.join(" ")}. Stores: ${board.stores.join(" ")}.`);
}

function drawVerdict() {
  const move = game.moves[plies - 1], review = move?.review, parts = [];
  const say = (className, ...text) => parts.push(html("p", { class: className }, ...text));
  if (!move) {
    say("", "Step with the arrow keys, the buttons, the moves or the graph.");
  } else {
    const verdict = review?.judgement ? `${review.mark} ${review.judgement}` : review && !review.better ? " best" : "";
    const player = game.players[isSouth(move.step) ? 0 : 1].name;
    say("", html("strong", { class: review?.judgement ?? "" }, move.label + verdict), ` · ${player}: `,
      review ? describe(review.played) : "not reviewed");
  }
  if (review?.better) {
    say("", html("strong", {}, `Better: ${review.better[0].move}`), ` · ${describe(review.best)}`);
    const steps = review.better.map((step, index) =>
      button(detour === index + 1 ? "current" : "", () => show(plies, index + 1), spell(step)));
    if (detour) steps.push(button("", () => show(plies), "Back to the game"));
    parts.push(html("div", { class: "line" }, ...steps));
  }
  if (move?.marks.length) say("quiet", `Marked ${move.marks.join(" ")} in the game's file.`);
  const comment = move ? move.comment : game.preface;
  if (comment) say("quiet", comment);
  byId("verdict").replaceChildren(...parts);
}

const southScores = game.moves.reduce((scores, { step, review }, ply) => {
  const score = worth => Math.abs((isSouth(step) ? 0 : 1) - (worth.win + worth.draw / 2));
  if (review && ply === 0) scores[0] = score(review.best);
  scores.push(review ? score(review.played) : scores[ply]);
  return scores;
}, [0.5]);

function drawGraph() {
  const { width, height } = byId("graph").getBoundingClientRect();
  const x = ply => width * ply / Math.max(1, game.moves.length), y = score => 6 + (height - 12) * (1 - score);
  const points = southScores.map((score, ply) => `${x(ply)},${y(score)}`).join(" ");
  const marks = game.moves.flatMap(({ review }, ply) => review?.judgement
    ? [svg("circle", { class: review.judgement, cx: x(ply + 1), cy: y(southScores[ply + 1]), r: 5 })] : []);
  byId("graph").replaceChildren(
    svg("polygon", { class: "area", points: `0,${height} ${points} ${width},${height}` }),
    svg("line", { class: "level", x1: 0, x2: width, y1: y(0.5), y2: y(0.5) }),
    svg("line", { class: "cursor", x1: x(plies), x2: x(plies), y1: 0, y2: height }),
    ...marks);
}

const moveButtons = game.moves.map(({ step, review, marks }, ply) => {
  const own = marks.length ? ` (${marks.join(" ")})` : "";
  const lead = review ? signed(isSouth(step) ? review.played.lead : -review.played.lead) : "";
  return button(review?.judgement ?? "", () => show(ply + 1),
    html("span", {}, spell(step) + (review?.mark ?? "") + own), html("small", { title: "South's lead" }, lead));
});

function show(newPlies, newDetour = 0) {
  moveButtons[plies - 1]?.classList.remove("current");
  plies = Math.max(0, Math.min(game.moves.length, newPlies));
  detour = Math.min(newDetour, betterLine()?.length ?? 0);
  const current = moveButtons[plies - 1], list = byId("moves");
  current?.classList.add("current");
  // Not scrollIntoView, which on a phone would take the board off the screen.
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  byId("first").disabled = byId("back").disabled = plies === 0;
  byId("last").disabled = byId("forward").disabled = plies === game.moves.length && !detour;
  drawBoard();
  drawVerdict();
  drawGraph();
}

const marked = game.moves.flatMap(({ review }, ply) => review?.judgement ? [ply + 1] : []);
const actions = {
  first: () => show(0),
  back: () => detour ? show(plies, detour - 1) : show(plies - 1),
  forward: () => detour ? show(plies, detour + 1) : show(plies + 1),
  last: () => show(game.moves.length),
  "next-mark": () => show(marked.find(ply => ply > plies) ?? marked[0] ?? plies),
};
const keys = {
  Home: actions.first, ArrowLeft: actions.back, ArrowRight: actions.forward, End: actions.last,
  m: actions["next-mark"], b: () => show(plies, 1), Escape: () => show(plies),
};

function setUp() {
  const [south, north] = game.players;
  document.title = byId("title").textContent = `${south.name} v ${north.name}`;
  byId("details").textContent = game.details.join(" · ");
  byId("story").textContent = game.story.join(" ");
  const row = (cell, className, label, field) => html("tr", { class: className },
    html(cell, {}, label), ...game.players.map(player => html(cell, {}, `${field(player)}`)));
  byId("summary").append(
    row("th", "", "", player => player.name),
    row("td", "", "Best moves", player => `${player.best_moves} of ${player.moves}`),
    row("td", "inaccuracy", "Inaccuracies ?!", player => player.inaccuracies),
    row("td", "mistake", "Mistakes ?", player => player.mistakes),
    row("td", "blunder", "Blunders ??", player => player.blunders),
    row("td", "", "Seeds lost", player => player.lost_seeds.toFixed(1)));
  moveButtons.forEach((move, ply) => {
    const { label, step } = game.moves[ply];
    if (isSouth(step) || ply === 0) byId("moves").append(html("span", { class: "quiet" }, `${parseInt(label)}.`));
    if (!isSouth(step) && ply === 0) byId("moves").append(html("span", {}));
    byId("moves").append(move);
  });

  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("next-mark").disabled = marked.length === 0;
  byId("graph").onclick = event => {
    const { left, width } = byId("graph").getBoundingClientRect();
    show(Math.round(game.moves.length * (event.clientX - left) / width));
  };
  addEventListener("keydown", event => {
    if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("resize", drawGraph);
  show(0);
}

setUp();
