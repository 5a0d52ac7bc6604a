// A game as the API takes it, and as a link holds it.

export const randomText = () => crypto.getRandomValues(new Uint32Array(2)).reduce((text, word) => text + word.toString(36), "");

/** NaN if the link has none. */
export const numberIn = (query, name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : NaN);

export function lineFrom(query, games) {
  let parameters;
  try {
    parameters = JSON.parse(query.get("set")) ?? {};
  } catch {
    parameters = {};
  }
  return {
    game: query.get("game") ?? games[0].name,
    parameters,
    position: query.get("position"),
    moves: query.getAll("m"),
    side: /^\d{1,2}$/.test(query.get("side")) ? Number(query.get("side")) : 0,
    deal: query.get("deal"),
  };
}

export function queryOf(line, others = {}) {
  const set = Object.keys(line.parameters).length ? JSON.stringify(line.parameters) : null;
  const members = { game: line.game, set, position: line.position, side: line.side || null, deal: line.deal, ...others };
  const given = Object.entries(members).filter(([, value]) => value !== null && value !== undefined);
  return new URLSearchParams([...given, ...line.moves.map((name) => ["m", name])]);
}
