// What the core answers. The Rust side of each shape is in src/api.

// The npm package documents these. An import statement would make this file's names private.
type Rules = import("../../bindings/wasm/js/index.js").Rules;
type Result = import("../../bindings/wasm/js/index.js").Result;
type Judgement = import("../../bindings/wasm/js/index.js").Judgement;
type ValuedMove = import("../../bindings/wasm/js/index.js").ValuedMove;
type PlayerSummary = import("../../bindings/wasm/js/index.js").PlayerSummary;

/** 0 for South, 1 for North. */
type Side = 0 | 1;

/** A start, and the moves from it as joined letters. */
interface Game {
  rules: Rules;
  start?: string;
  moves: string;
}

/** The seeds in pits A to f, whose places are 0 to 11, and in South's and North's stores. */
interface Layout {
  pits: number[];
  stores: number[];
}

/** A finished game. Its layout has the last seeds shared out, so the stores are the score. */
interface End extends Layout {
  winner: Side | null;
  reason: string;
  /** By resignation or on time. Then the stores are no score. */
  is_forfeit: boolean;
}

interface Scene extends Layout {
  mover: Side;
  end?: End;
}

/** A move, and all that it does. */
interface Step {
  move: string;
  number: number;
  side: Side;
  from: number;
  /** The place of each seed, in the order of sowing. */
  sown: number[];
  /** The places that are captured, last seed first. */
  taken: number[];
  captured: number;
  /** Set if the move is a grand slam, which it explains. */
  slam?: string;
  after: Scene;
}

/** What can be done in a position. */
interface Look {
  position: string;
  /** For each place: the move from it, or why there is none. */
  choices: (Step | string)[];
  /** The end if the players agree to stop. */
  stop: End;
}

/** A move with its value, and how that compares with the other moves'. */
interface Valued extends ValuedMove {
  from: number;
  /** Set if the move ends the game: the mover's seeds and the opponent's. */
  score?: number[];
  best: boolean;
  judgement?: Judgement;
  mark?: string;
  /** How many of the book's positions lie behind the move, on a page of the book. */
  positions?: number;
}

interface Analysis {
  /** Best first. */
  moves: Valued[];
  depth: number;
  nodes: number;
  /** Whether more thought can change nothing. */
  settled: boolean;
  /** Whether the position is inside the tables, where the engine proves and doesn't search. */
  solving: boolean;
}

interface ProofAttempt {
  nodes: number;
  /** Set if the result is proven: that in words, and the values that go with it. */
  proof?: { result: string; analysis: Analysis };
}

/** A node of a tree. A list of them goes depth first, from the root at ply 0. */
interface Entry {
  ply: number;
  move?: string;
  marks?: string[];
  comment?: string;
}

interface Tree {
  rules: Rules;
  start?: string;
  tags: [string, string][];
  /** The moves of the game as played, once that is fixed. All others were only tried. */
  played?: string;
  entries: Entry[];
}

/** A tree's start, and a step for each entry after the root. */
interface Grown {
  scene: Scene;
  steps: Step[];
}

interface Listing {
  games: { tags: Tree["tags"]; moves: string; error?: string; numberings: Numbering[] }[];
  /** Whether the file has games after these. */
  more: boolean;
}

interface Numbering {
  name: string;
  words: string;
}

interface ReviewedPly {
  played: Valued;
  best: Valued;
  moves: Valued[];
  /** South's expected score before the move and after it, from 0 to 1. */
  south: number[];
  /** Whether a match's opening prescribed the move. */
  imposed?: boolean;
}

interface Review {
  /** The moves that were reviewed. */
  line: string;
  plies: (ReviewedPly | null)[];
  /** The moves from the last position, if the game could go on. */
  next: Valued[];
  players: PlayerSummary[];
  /** How the game ended, and what its record says. */
  ending: string;
  /** The index of the move at which the game turned. */
  turn: number | null;
  proof: { ply: number; words: string } | null;
  /** What a career needs of it, which only the core reads. Older reviews have none. */
  digest?: object;
}

/** One player over many games, as docs/analysis.md describes it. */
interface Career {
  name: string;
  games: number;
  wins: number;
  draws: number;
  losses: number;
  history: CareerGame[];
  themes: { theme: string | null; errors: number; games: number }[];
  worst: WorstMove[];
}

interface CareerGame {
  /** Its index in the request. */
  game: number;
  date: string | null;
  side: string;
  result: Result | null;
  reviewed: boolean;
  accuracy: number | null;
}

interface WorstMove {
  game: number;
  ply: number;
  label: string;
  mark: string;
  better: string;
  theme: string | null;
}

/** The best move, and what it does. The numbers are seeds; src/play/advice.rs explains them. */
interface Hint {
  move: string;
  from: number;
  purpose: Record<"is_forced" | "wins", boolean> &
    Record<"captures" | "saves" | "threatens" | "avoids" | "gains", number>;
}

/** As docs/puzzles.md describes it. */
interface Puzzle {
  position: string;
  rules: Rules;
  goal: "win" | "draw";
  line: string;
  turns: { only: boolean; accepted: string }[];
  lead: number | null;
  wrong: { move: string; line: string; lead: number | null }[];
  theme: string;
  grade: string;
  game: string | null;
  move_number?: number;
  played: string | null;
}

/** One line of a repertoire. */
interface Drill {
  rules: Rules;
  position: string;
  /** The opponent's move from there, if that comes first. */
  before: string;
  line: string;
  /** The repertoire's moves at each of the pupil's turns. */
  accepted: string[];
  comment: string;
}

type Exercise = Puzzle | Drill;

/** What the players have agreed on. */
interface Terms {
  /** The engine's, or null for two people. */
  level: number | null;
  /** The first player's, or null to draw lots. */
  side: Side | null;
  rules: Rules;
  isBestOfFive: boolean;
  /** The first player's and the second's, where they have given one. */
  names?: string[];
  /** In seconds. */
  clock?: { time: number; increment: number };
}

/** In milliseconds. */
interface Clock {
  /** What the mover had left after each of the game's last moves. */
  times: number[];
  /** Of this turn, before `since`. */
  spent: number;
  /** The time of day from which the mover's clock runs, or null while it stands. */
  since: number | null;
}

/** A game of the Play screen, as it is stored. */
interface Sitting {
  /** That of its game among the user's. */
  id: string;
  terms: Terms;
  /** For the lots and the engine's choices. */
  seed: number;
  /** Of the match's earlier games: the first player, the second or neither. */
  winners: (0 | 1 | null)[];
  game: Game;
  tags: [string, string][];
  /** The game before each take-back since the last move. */
  takenBack?: Pick<Sitting, "game" | "tags" | "clock">[];
  clock?: Clock;
  flipped?: boolean;
}

type Act = { play: string } | { resign: number } | "take_back" | "stop" | "pause" | "resume";

/** Where a sitting stands. */
interface Standing {
  moves: string;
  tags: [string, string][];
  /** The first player's. */
  side: Side;
  end?: End;
  is_engines_turn: boolean;
  can_take_back: boolean;
  /** These count this game too, if it is over. */
  winners: Sitting["winners"];
  wins: number[];
  champion: 0 | 1 | null;
  /** Whether there is more to play, in this game or in its match. */
  goes_on: boolean;
  clock?: Clock;
  /** South's and North's milliseconds, as the clock was last started or stopped. */
  time_left?: number[];
}

interface About {
  version: string;
  levels: { level: number; elo: number | null }[];
  threads: number;
  table_seeds: number;
}

/** Each request, with its fields and its answer. */
interface Requests {
  about: [object, About];
  look: [{ game: Game }, Look];
  line: [{ game: Game; line: string }, Step[]];
  grow: [{ tree: Tree }, Grown];
  write: [{ tree: Tree }, string];
  arrange: [{ rules: Rules; mover: Side } & Layout, string];
  list: [{ rules: Rules; numbering?: string; skip: number }, Listing];
  read: [{ rules: Rules; numbering?: string; index: number }, { tree: Tree; notes: string[] }];
  import: [{ rules: Rules; skip: number }, Tree[]];
  analyse: [{ game: Game; milliseconds: number; book: boolean; proven: Valued[] }, Analysis];
  prove: [{ game: Game; milliseconds: number; proven: Valued[] }, ProofAttempt];
  book: [{ game: Game }, Valued[]];
  sit: [{ sitting: Sitting; act?: Act; at?: { now: number; sowing: number } }, Standing];
  suggest: [{ sittings: Sitting[] }, number | null];
  choose: [{ game: Game; level: number; seed: number }, Step];
  hint: [{ game: Game }, Hint];
  offer: [{ game: Game }, boolean];
  dry: [{ game: Game }, boolean];
  review: [{ tree: Tree; milliseconds: number }, Review];
  find: [{ game: Game; tags?: [string, string][]; player?: string }, Puzzle[]];
  exercises: [{ count?: number }, Exercise[] | null];
  career: [
    { player?: string; games: { game: Game; tags: Tree["tags"]; digest?: object }[] },
    { players: string[]; career: Career | null },
  ];
}

/** Requests on one lane wait for each other, and never for those on another. */
type Lane = "quick" | "deep" | "long";

interface AskOptions {
  lane?: Lane;
  /** The file that the request is about. */
  file?: Blob;
  /** These two apply on the long lane. */
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

/** Carries a request to the core, and brings back its last line of JSON. */
type Transport = (request: string | Blob, lane: Lane, options: AskOptions) => Promise<string>;

interface Core {
  ask<K extends keyof Requests>(
    name: K,
    fields: Requests[K][0],
    options?: AskOptions,
  ): Promise<Requests[K][1]>;
}
