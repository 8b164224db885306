// Asking the server. Every failure becomes an Error whose message can be shown as it is.

// An error that trying again cannot cure.
export class Refusal extends Error {}

export async function ask(route, question, { name, signal, seconds = 20 } = {}) {
  const request = question instanceof Blob
    ? { body: question }
    : { body: JSON.stringify(question), headers: { "Content-Type": "application/json" } };
  const address = `api/${route}${name ? `?${new URLSearchParams({ name })}` : ""}`;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), 1000 * seconds);
  signal?.addEventListener("abort", () => patience.abort());
  let response, text;
  try {
    response = await fetch(address, { method: "POST", signal: patience.signal, ...request });
    text = await response.text();
  } catch {
    throw new Error(patience.signal.aborted
      ? `The server has not answered in ${seconds} seconds.`
      : "The server cannot be reached. Is tictac serve still running?");
  } finally {
    clearTimeout(timer);
  }
  const answer = parsed(text);
  if (response.ok && answer) return answer;
  if (response.status === 429 && answer?.detail) throw new Error(answer.detail); // busy
  if (response.status < 500 && answer?.detail) throw new Refusal(answer.detail);
  throw new Error(`The server failed (status ${response.status}). Its terminal may say why.`);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// One job at a time: starting another, or cancelling, aborts the signal of the one before.
export class Latest {
  #current = new AbortController();

  cancel() {
    this.#current.abort();
  }

  start() {
    this.cancel();
    return (this.#current = new AbortController()).signal;
  }
}
