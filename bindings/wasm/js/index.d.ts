/** The pit that is sown: `A` to `F` are South's, and `a` to `f` North's. */
export type Move = "A" | "B" | "C" | "D" | "E" | "F" | "a" | "b" | "c" | "d" | "e" | "f";
export type Side = "south" | "north";
/** Abapa is played in tournaments, and Awari in the research papers. */
export type Rules = "abapa" | "awari";
export type Result = "win" | "draw" | "loss";
export type Judgement = "inaccuracy" | "mistake" | "blunder";

export interface ReadOptions {
  /** For games that name none. The default is Abapa. */
  rules?: Rules;
  /** How pits are numbered in the text, where that could be read in two ways. */
  numbering?: "1-6" | "0-5" | "1-12" | "0-11";
}

/** The end of a game. Under Awari a total may end in a half. */
export interface Outcome {
  /** Null for a draw. */
  winner: Side | null;
  ending: "majority" | "no move" | "repetition";
  south: number;
  north: number;
}

/** A start and the moves played from it, which the repetition rule needs. */
export class Game {
  /** `text` is a position, moves or both, in any notation. Without it, the game is at the start. */
  constructor(text?: string, options?: ReadOptions);
  /** Such as `South`, `North` and `Event`, for a game file or a review. */
  tags: Record<string, string>;
  readonly rules: Rules;
  /** The position before the first move. */
  readonly start: string;
  readonly moves: Move[];
  /** Pits A to f, South's store, North's store and the mover: `4-4-4-4-4-4-4-4-4-4-4-4-0-0-S`. */
  readonly position: string;
  /** The seeds in pits A to f. */
  readonly pits: number[];
  /** The seeds that South and North have captured. */
  readonly stores: [number, number];
  readonly turn: Side;
  /** None once the game is over. */
  readonly legalMoves: Move[];
  /** Null until the game is over. */
  readonly outcome: Outcome | null;
  /** Plays the move with this letter, or throws and says why it is illegal. */
  play(move: string): void;
  /** Takes back the last move and returns it. */
  undo(): Move;
  /** The same game, which changes on its own. */
  copy(): Game;
  /** The text of a game file. */
  toOgn(): string;
  /** The same text, so that `JSON.stringify` loses nothing. `readGames` reads it. */
  toJSON(): string;
  /** The start and the moves, which the constructor reads. It doesn't name the rules. */
  toString(): string;
}

/**
 * The main line and the tags of each game in a file: OGN, PlayStrategy's PGN or bare moves. Bytes may
 * be in any encoding. `notes` say what was unusual in a game. One that can't be read throws.
 */
export function readGames(
  file: string | Uint8Array | ArrayBuffer,
  options?: ReadOptions,
): { game: Game; notes: string[] }[];

/** What a position is worth to its mover, or a move to the side that plays it. */
export interface Value {
  /** That side's final seeds minus its opponent's, as if play went on past 25. */
  lead: number;
  /** The three chances add up to 1. */
  win: number;
  draw: number;
  loss: number;
  /** Whether there is a `proven_result`. */
  proven: boolean;
  proven_result: Result | null;
  certainty: "estimated" | "bounded" | "exact";
  /** The least and the greatest lead that no proof has ruled out. */
  bounds: [number, number];
  source: "search" | "book" | "tables" | "proof";
}

export interface ValuedMove extends Value {
  move: Move;
  depth: number;
  /** The move and the best play after it, a letter each. */
  line: string;
}

/** The value of a position and of each move. It is the JSON of `bonduc analyse`. */
export interface Analysis extends Value {
  position: string;
  /** South's and North's totals, such as `25-23`, if the game is over. */
  result: string | null;
  best: Move | null;
  depth: number;
  nodes: number;
  /** Best first. */
  moves: ValuedMove[];
}

export interface MoveCounts {
  moves: number;
  best_moves: number;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  lost_seeds: number;
  /** From 0 to 1, or null if no move was a choice. */
  accuracy: number | null;
}

export interface PlayerSummary extends MoveCounts {
  name: string;
  opening: MoveCounts;
  middlegame: MoveCounts;
  endgame: MoveCounts;
}

/** A move that was played, with its own value, beside the best one. */
export interface ReviewedMove extends Value {
  /** Counted from 1. */
  ply: number;
  move: Move;
  captured: number;
  own_marks: string[];
  reviewed: true;
  best: ValuedMove;
  lost_seeds: number;
  /** The expected score that it gave up, from 0 to 1. */
  lost_score: number;
  mark: Judgement | null;
  /** Whether a match's opening laid it down. It is then not judged or counted. */
  imposed: boolean;
}

/** A verdict on each move. It is the JSON of `bonduc review`, and `ogn`. */
export interface Review {
  start: string;
  rules: Rules;
  /** The totals when the game first ended. */
  result: string | null;
  /** The result that the game's tags give. */
  recorded: { winner: string | null; score: string | null; dispute: string | null } | null;
  south: PlayerSummary;
  north: PlayerSummary;
  /** The ply of the error that mattered most. */
  turning_point: number | null;
  /** The ply from which the result is proven and stays the same. */
  proven_from: number | null;
  moves: ReviewedMove[];
  /** The game file, with values, marks and better lines. */
  ogn: string;
}

export interface EngineOptions {
  /** Whether to load the opening book. The default is true. */
  book?: boolean;
  /** Whether to load the endgame tables beyond eight seeds. The default is true. */
  tables?: boolean;
  /** The search's memory in megabytes, from 1 to 1024. The default is 16. */
  hash?: number;
}

/** A search ends at the first limit that it reaches. */
export interface CallOptions {
  /** With no limit at all it is 1000, or 200 in a review. `Infinity` goes on until `signal`. */
  milliseconds?: number;
  depth?: number;
  nodes?: number;
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface PlayOptions extends CallOptions {
  /** From 0 to 10, which is full strength and the default. */
  level?: number;
  /** Fixes the random choices. One will do for a whole game. */
  seed?: number;
}

export interface AnalyseOptions extends CallOptions {
  /** Hears of each deeper analysis. */
  onUpdate?: (analysis: Analysis) => void;
}

export interface ReviewOptions extends CallOptions {
  /** Hears of the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** Thinks in a worker of its own, on one call at a time and in their order. */
export class Engine {
  private constructor();
  static start(options?: EngineOptions): Promise<Engine>;
  /** Chooses a move. It doesn't change the game. */
  play(game: Game, options?: PlayOptions): Promise<ValuedMove>;
  /** Values every legal move, at full strength. */
  analyse(game: Game, options?: AnalyseOptions): Promise<Analysis>;
  /** Judges each move of the game. The limit is for each position. */
  review(game: Game, options?: ReviewOptions): Promise<Review>;
  /** Ends the worker, and rejects the calls that are left. */
  close(): void;
}
