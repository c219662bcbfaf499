// The text of the lesson. What each move does comes from the core, as everywhere.

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} [start]
 * @property {string} rule
 * @property {string} task
 * @property {(step: Step) => boolean} isRight
 * @property {string} praise
 */

/** @type {Lesson[]} */
export const LESSONS = [
  {
    title: "Sowing",
    rule: "You own the near row. On your turn you lift all the seeds from one of your pits, and drop one in each pit after it, anticlockwise.",
    task: "Pick any pit of the near row, and watch the seeds go.",
    isRight: () => true,
    praise: "One seed in each pit, and none in the stores. Now it would be North's turn.",
  },
  {
    title: "Capturing",
    start: "4-5-2-0-3-4-4-1-6-5-4-4-3-3-S",
    rule: "If your last seed falls in the far row and makes 2 or 3 there, you capture them into your store. Point at a pit, or hold it, to see where it would land.",
    task: "Find the move that captures.",
    isRight: ({ captured }) => captured > 0,
    praise: "Your last seed made 2, so both are yours.",
  },
  {
    title: "A run of captures",
    start: "3-1-4-0-2-4-1-2-1-2-6-5-8-9-S",
    rule: "After a capture, look at the pit before it. If that is in the far row and holds 2 or 3, you take it too, and so on backwards.",
    task: "Capture four pits with one move.",
    isRight: ({ taken }) => taken.length === 4,
    praise: "Ten seeds at once. Pits of 1 or 2 are the weak ones.",
  },
  {
    title: "A large pit",
    start: "1-0-2-1-0-13-0-1-4-0-3-2-10-11-S",
    rule: "Twelve seeds or more go right round the board, and skip the pit that they came from. Players build such a pit to strike at empty pits.",
    task: "Sow your large pit.",
    isRight: ({ sown }) => sown.length >= 12,
    praise: "The seeds passed over their own pit, and captured on the second lap.",
  },
  {
    title: "The grand slam",
    start: "2-0-3-0-1-2-1-2-0-0-0-0-18-19-S",
    rule: "You may not take all that your opponent has. A move that would is called a grand slam. It may be played, but it captures nothing.",
    task: "Play the move that would take the whole far row.",
    isRight: ({ slam }) => Boolean(slam),
    praise: "That was a grand slam, so the seeds stay where they fell.",
  },
  {
    title: "Feeding",
    start: "2-1-0-4-1-0-0-0-0-0-0-0-20-20-S",
    rule: "If your opponent has no seeds, you must give them some. If no move can, the game ends and you keep your row.",
    task: "Give North seeds.",
    isRight: () => true,
    praise: "North can play again.",
  },
  {
    title: "Winning",
    start: "0-1-0-3-0-1-2-0-1-0-0-1-22-17-S",
    rule: "There are 48 seeds, so 25 win, and 24 each is a draw. If a position comes back, or both agree to stop, each side keeps the seeds in its own row.",
    task: "You have 22. Win the game.",
    isRight: ({ after }) => after.end?.winner === 0,
    praise: "25 seeds: you win. That is all the rules there are.",
  },
];
