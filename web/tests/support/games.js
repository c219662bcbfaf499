// Games for the tests. The two from PlayStrategy are among the test data of
// Mind-Sports-Games/strategygames (MIT).

/** It ends 24-24 with seeds still in the rows. */
export const DRAWN = "DdFbEeBcCbAaFaAeAfAdAbFcBdCfDaAbBeEbDaBfCcEbFbDcEdF";

/** nOnJqb7U, whose 22. B is a blunder. */
export const LONG_GAME =
  "FfCbBcFfAaAdCcBdFaCbAfAcBeAaDcAfAeAbCcDeEdBfEdBeCcDdAeDaBbEdFeCaEbDdEeBcCfDeAaCbDdEfBeAbDaFeEaCdBeDcEeCdDbEcFeAbBaCfBdAeBcCbEeDdEcFfBeAbCdEaBeDcEbC";

/** SnPn3aqd, which goes on for a move after a repetition has ended it by our rules. */
export const PLAYED_ON =
  "FdDbBfAdFeCbDeAbBdDeCcCdAaDcCaDbAcFbBaDeBfBdDfCeAcFeDaCfDdAeBbEeFfCcEbDeEfFbBaEbDdEcAdBeAfFcCbEaDdBeAcEbDdCeBcDdCeEaDbEcFfCcDbEaBdCeAcDbEdBcCeDdEeFf";

/** F wins, and E only draws. */
export const THROWN_WIN = "0-0-0-0-1-1-1-0-0-0-0-1-22-22-S";

/** F ends the game, with too many seeds on the board to prove what each move is worth. */
export const WIN_IN_ONE = "1-0-1-0-0-1-1-5-4-4-4-4-23-0-S";

export const START = "4-4-4-4-4-4-4-4-4-4-4-4-0-0";

/** A draw, three seeds above the built-in tables. */
export const ABOVE_THE_TABLES = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S";
