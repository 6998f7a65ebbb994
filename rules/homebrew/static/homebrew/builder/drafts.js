// The list of drafts, and the ways to start one.
import { make, on } from "../../web/dom.js";
import { ask } from "../../web/organiser.js";
import { complain, home, the, withToken } from "./page.js";

async function list() {
  /** @type {{drafts?: Record<string, string>[]}} */
  const { drafts = [] } = await ask(`${home}/drafts`);
  const lines = drafts.map(({ id, name, saved_at }) => {
    const open = make("a", { className: "button", href: `${home}/${id}` }, name);
    const sure = make("button", { type: "button", className: "danger", value: id }, "Delete it for good");
    const deletion = make("details", { className: "twice" }, make("summary", {}, "Delete"), sure);
    const when = make("small", { className: "saved-at" }, new Date(saved_at).toLocaleString());
    return make("div", { className: "line" }, open, when, deletion);
  });
  the("#drafts").hidden = !lines.length;
  the("#drafts > div").replaceChildren(...lines);
}

/** @param {string} route @param {BodyInit} body */
async function start(route, body) {
  const { ok, id, faults } = await ask(`${home}/${route}`, body);
  if (ok) location.assign(`${home}/${id}`);
  else complain(faults);
}

on("click", "[data-start]", ({ dataset }) =>
  start("drafts", JSON.stringify({ example: dataset.start || null })),
);

on("change", "#own", async (input) => {
  if (input.files[0]) await start("workbook", input.files[0]);
  input.value = "";
});

on("click", "#drafts .danger", async ({ value }) => {
  complain((await ask(`${home}/${value}/deletion`, "{}")).faults);
  list();
});

withToken(list);
