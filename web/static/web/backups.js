// The organiser's page of backups.
import { all, make, on, one } from "./dom.js";
import { clearFaults, showFaults } from "./faults.js";
import { ask, call, enter, save } from "./organiser.js";

/** @param {(Node | string)[]} parts */
function show(...parts) {
  one("#outcome")?.replaceChildren(...parts);
  one("#outcome > *")?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} form @param {string} message */
const complain = (form, message) => showFaults(form, [{ field: "", message }]);

/** @template T @param {HTMLElement} form @param {string} doing @param {() => Promise<T>} work */
async function busy(form, doing, work) {
  const [buttons, note] = [
    all("#restore button, #download button, #import button"),
    make("p", { role: "status" }, doing),
  ];
  clearFaults(form);
  form.append(note);
  for (const button of buttons) button.toggleAttribute("disabled", true);
  try {
    return await work();
  } finally {
    note.remove();
    for (const button of buttons) button.removeAttribute("disabled");
  }
}

/** @param {[string, number][]} campaigns */
const listed = (campaigns) =>
  campaigns.map(([name, seq]) => `${name} (${seq} ${seq === 1 ? "entry" : "entries"})`);

/** @param {Record<string, any>} answer @param {() => void} agreed */
function askFirst({ here, drafts, backup }, agreed) {
  const ours = [...listed(here), ...(drafts ? ["the builder's drafts"] : [])];
  const buttons = [
    make("button", { className: "danger", onclick: agreed }, "Put it aside and restore"),
    make("button", { onclick: () => show() }, "Leave it as it is"),
  ];
  show(
    make(
      "section",
      { className: "card stack" },
      make("h2", {}, "Replace what is here?"),
      make("p", {}, `This server has ${ours.join(", ")}.`),
      make("p", {}, `The backup has ${listed(backup).join(", ") || "no game"}.`),
      make("p", { className: "soft" }, "What is here is first saved as a backup of its own."),
      make("div", { className: "row" }, ...buttons),
    ),
  );
}

/** @param {Record<string, any>} answer */
function tell({ restored, aside }) {
  const links = restored.map((/** @type {Record<string, string>} */ { name, umpire_code }) =>
    make("a", { className: "button primary", href: `/join/${umpire_code}?recover` }, `Go on with ${name}`),
  );
  const next = "Open each game as its umpire, to take back what the phones have kept since the backup.";
  show(
    make(
      "section",
      { className: "card stack" },
      make("h2", {}, "The backup is restored"),
      make("p", {}, links.length ? next : "It has no game."),
      ...links,
      aside ? make("p", { className: "soft" }, "What was here is in ", make("code", {}, aside)) : "",
    ),
  );
}

/** @param {HTMLElement} form @param {ArrayBuffer} backup @param {boolean} replace */
async function restore(form, backup, replace) {
  show();
  const answer = await busy(form, replace ? "Restoring…" : "Checking the backup…", () =>
    ask(`/backups/restore?replace=${replace}`, backup),
  );
  if (!answer.ok) complain(form, answer.faults.join(" "));
  else if (answer.restored) tell(answer);
  else askFirst(answer, () => restore(form, backup, true));
}

on("submit", "#restore", async (form, event) => {
  event.preventDefault();
  const [file, most] = [form.elements.backup.files[0], Number(form.dataset.megabytes)];
  if (file.size > most * 1e6)
    return complain(form, `It is over ${most} MB. Stop the server, and use the command watchkeeper restore.`);
  // Read once: the server may write a newer latest.zip while the question waits.
  const backup = await file.arrayBuffer().catch(() => null);
  if (!backup) return complain(form, "That file has changed or gone. Pick it again.");
  // A server that refuses the token hangs up on a large file, and the browser would not say why.
  const allowed = await ask("/api/v1/campaigns");
  if ([401, 403].includes(allowed.status)) return;
  restore(form, backup, false);
});
on("change", "#restore", () => show());

on("submit", "#import", async (form, event) => {
  event.preventDefault();
  const [file, most] = [form.elements.export.files[0], Number(form.dataset.megabytes)];
  if (file.size > most * 1e6) return complain(form, `It is over ${most} MB.`);
  if (!(await call("/api/v1/campaigns"))?.ok) return;
  const { ok, faults, seats } = await busy(form, "Checking it…", () => ask("/api/v1/imports", file));
  if (ok) enter({ seats }, "audit");
  else complain(form, faults.join(" "));
});

on("submit", "#download", async (form, event) => {
  event.preventDefault();
  const response = await busy(form, "Making the backup…", () => call("/backups/download"));
  if (response?.ok) await save(response);
  else if (!response) complain(form, "The server does not answer.");
  else if (![401, 403].includes(response.status)) complain(form, (await response.json()).detail);
});
