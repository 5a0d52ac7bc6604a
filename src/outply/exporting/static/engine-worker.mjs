// Searches a game exported by outply, so that its page never stalls.
// It is told the moves, and answers with one.
import { load } from "./engine.mjs";

const loading = load();

onmessage = async ({ data: { moves, limits, ticket } }) => {
  try {
    const game = await loading;
    game.reset();
    moves.forEach((move) => game.play(move));
    postMessage({ ticket, result: game.search(limits) });
  } catch (error) {
    postMessage({ ticket, error: error.message });
  }
};
