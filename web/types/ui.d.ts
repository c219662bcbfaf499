// What the screens and the stage hand each other.

/** A description of an element, which `patch` makes real. */
interface Markup {
  tag: string;
  props: Record<string, unknown>;
  children: (Markup | string)[];
}

type Content = Markup | string | number | false | null | undefined | Content[];

/** A move's value, as it is drawn beside its pit. */
interface Badge {
  place: number;
  text: string;
  /** The same for a screen reader. */
  words: string;
  tone: string;
  icon: Content;
}

/** All that the board shows. */
interface BoardView {
  scene: Scene;
  /** The move that led to `scene`. It is sown if the board showed `before` until now. */
  step?: Step;
  before?: Scene;
  /** Shown once the move is over. */
  end?: End;
  names: string[];
  flipped: boolean;
  /** For each place, the move that may be made from it. */
  moves?: (Step | undefined)[];
  badges?: Badge[];
  /** A place to draw the eye to. */
  hint?: number;
  /** Drawn on the pit that `step` came from. */
  mark?: { text: string; tone: string };
  /** Whether the stores can be picked too, as places 12 and 13. */
  isEditing?: boolean;
  /** Whether it shows a learner the way of sowing, and names the stores. */
  isGuided?: boolean;
  /** South's and North's. */
  clocks?: ClockView[];
  /** Written across the board when a game is over. */
  ending?: { words: string; result: Result };
}

interface ClockView {
  /** In milliseconds. */
  left: number;
  isRunning: boolean;
}

/** What language-choice.js has chosen. English has no file. */
interface Language {
  code: string;
  names: Record<string, string>;
  file?: { locale: string; app: Record<string, string>; core: Record<string, string> };
}

declare var bonducLanguage: Language | undefined;

interface Control {
  label: string;
  /** For a screen reader, where the label needs its surroundings. */
  fullName?: string;
  icon: string;
  run: () => unknown;
  disabled?: boolean;
  pressed?: boolean;
  /** Whether it is the obvious next thing to do. */
  leads?: boolean;
  /** Whether a double tap means it twice. */
  repeats?: boolean;
  /** Whether the icon says enough. */
  bare?: boolean;
}

/** On a phone each card is a tab. On a larger screen it stands beside the board or below it. */
interface Card {
  name: string;
  /** For the style sheet, in any language. */
  id?: string;
  body: Content;
  /** Stays in view while the body scrolls. */
  foot?: Content;
  below?: boolean;
  /** On a phone, the card's tab is chosen whenever this changes. */
  reveal?: unknown;
  /** Whether it takes the room that is left, and scrolls. */
  fills?: boolean;
}

interface View {
  board: BoardView;
  caption: string;
  tone?: string;
  controls: Control[];
  cards: Card[];
  pick: (place: number) => unknown;
  /** Whether a reply is pending. Until it comes, no pit can be picked. */
  isBusy?: boolean;
  keys?: Record<string, () => unknown>;
}

type Go = (route: string, params?: Record<string, string | number>) => void;

/** A screen. */
interface Activity {
  enter(params: URLSearchParams): Promise<void>;
  leave?(): void;
  view(): View;
}
