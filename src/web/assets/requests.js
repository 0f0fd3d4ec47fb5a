// Talking to the server.

import { transport } from "./transport.js";

/** @typedef {import("./real-dice.js").Question} Question */

/** Later presses wait for a request that is out, so one that the network has swallowed must end. */
const PATIENCE = 15_000;

/** The server's reason for saying no. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string, question?: Question, way_out?: string }} error */
  constructor({ code, message, question, way_out: wayOut }) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.code = code;
    this.question = question;
    this.wayOut = wayOut;
  }
}

/**
 * Gets `path`, or posts `body` to it: a form or a file as it is, and anything else as JSON.
 * @param {string} path
 * @param {object} [body]
 * @param {boolean} [mayTakeLong] whether no other press waits for the answer, so that it need not come in time
 * @returns {Promise<Response>}
 */
export async function send(path, body, mayTakeLong = false) {
  /** @type {RequestInit} */
  let request = mayTakeLong ? {} : { signal: AbortSignal.timeout(PATIENCE) };
  if (body instanceof FormData || body instanceof Blob) request = { method: "POST", body };
  else if (body)
    request = {
      ...request,
      method: "POST",
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json" },
    };
  const response = await transport.fetch(path, request).catch(() => {
    throw new Refusal({
      code: "offline",
      message: "the server did not answer, so this may or may not have been done. Try again once it is back.",
    });
  });
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}
