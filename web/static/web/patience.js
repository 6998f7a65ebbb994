// The server does only a few long jobs at once. One that it turns away is asked for again, and the reader is told.
import { make, one, pause } from "./dom.js";

const BUSY = "The server is busy with other long questions. Trying again…";

/** @param {() => Promise<Response>} ask */
export async function patiently(ask) {
  const notice = make("p", { className: "notice", role: "status" }, BUSY);
  try {
    for (;;) {
      const response = await ask();
      if (!response.headers.has("Watchkeeper-Busy")) return response;
      (one("dialog[open] #sheet-body") ?? one("main"))?.prepend(notice);
      await pause(1000 * Number(response.headers.get("Retry-After")));
    }
  } finally {
    notice.remove();
  }
}
