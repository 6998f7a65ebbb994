// The umpire's side of a recovery. It does not go through the outbox, where other taps are waiting for it.
import { api, request, uuid } from "./api.js";
import { on, one } from "./dom.js";
import { showFaults } from "./faults.js";
import { refresh } from "./live.js";
import { send } from "./outbox.js";
import { sheet } from "./sheet.js";

on("click", "[data-recover]", async (button) => {
  button.disabled = true;
  const body = JSON.stringify({ id: uuid(), type: "recover_lost" });
  const signal = AbortSignal.timeout(300_000);
  const response = await api("actions", { method: "POST", body, signal }).catch(() => null);
  button.disabled = false;
  if (response?.ok) sheet.close();
  else
    showFaults(button.parentElement.parentElement, [
      { field: "", message: "That did not get through. Try again." },
    ]);
  refresh();
});

// A held clock can only be set going, so the paper screen pauses it straight afterwards.
on("click", "[data-then-pause]", () =>
  setTimeout(() => send("Pause", "pause_clock", {}, { on_behalf_of: undefined })),
);

setInterval(async () => {
  const place = one("[data-notice]");
  const response = place && (await request(place.dataset.notice ?? "").catch(() => null));
  const html = response?.ok ? await response.text() : null;
  if (place && html !== null && place.innerHTML !== html) place.innerHTML = html;
}, 4000);
