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

/** Inside the built-in tables, but it takes half a million nodes to prove every move. */
export const SLOW_PROOF = "0-0-4-0-1-1-0-2-0-1-1-1-19-18-N";

export const START = "4-4-4-4-4-4-4-4-4-4-4-4-0-0";

/** Three seeds above the built-in tables. No search shows that it is a draw, but the prover does. */
export const ABOVE_THE_TABLES = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S";

/** A short search proves some of its moves, and a longer one may not. */
export const FLEETING_PROOF = "3-1-0-2-0-3-0-4-1-0-2-2-15-15-N";
