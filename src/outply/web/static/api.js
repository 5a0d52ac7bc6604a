// The server's routes. Aborting a request's signal also stops its search.

export class Refusal extends Error {
  constructor({ error, field }) {
    super(error);
    this.field = field;
  }
}

/** Firefox aborts requests by itself when the page is left, so only a signal tells that we did. */
async function reaching(work) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal({ error: "The server does not answer. Is outply serve still running?" });
  }
}

async function send(route, body, signal) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { signal, ...posting });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

export const ask = (route, body, signal) => reaching(async () => (await send(route, body, signal)).json());

/** `onNews` gets each line before the last. */
export async function follow(route, body, signal, onNews) {
  const response = await reaching(() => send(route, body, signal));
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  for (let rest = "", last = null; ;) {
    const { value, done } = await reaching(() => reader.read());
    signal.throwIfAborted();
    const lines = (rest + decoder.decode(value, { stream: true })).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      last = JSON.parse(line);
      if (last.status === "failed") throw new Refusal(last);
      if (last.status !== "done") onNews(last);
    }
    if (done && last?.status === "done") return last.result;
    if (done) throw new Refusal({ error: "The server stopped before it had an answer." });
  }
}
