/** Whilter, an English checkers engine, for browsers and Node. */

/**
 * @typedef {import("./types.js").Analysis} Analysis
 * @typedef {import("./types.js").AnalysedLine} AnalysedLine
 * @typedef {import("./types.js").Judgement} Judgement
 * @typedef {import("./types.js").Limits} Limits
 * @typedef {import("./types.js").PdnGame} PdnGame
 * @typedef {import("./types.js").Piece} Piece
 * @typedef {import("./types.js").Review} Review
 * @typedef {import("./types.js").Score} Score
 * @typedef {import("./engine.js").Options} Options
 * @typedef {import("./game.js").PositionLike} PositionLike
 */

export { Engine } from "./engine.js";
export { Game, readPdn } from "./game.js";
export { Protocol } from "./protocol.js";
