// Makes a fork, and goes to its seat cards.
import { api } from "./api.js";
import { on, one } from "./dom.js";
import { showFaults } from "./faults.js";
import { read } from "./forms.js";

on("submit", "#fork", async (form) => {
  one("button", form)?.toggleAttribute("disabled", true);
  const response = await api("forks", { method: "POST", body: JSON.stringify(read(form)) }).catch(() => null);
  const answer = (await response?.json()) ?? { detail: "There is no connection." };
  one("button", form)?.removeAttribute("disabled");
  if (!response?.ok) return showFaults(form, answer.errors ?? [{ field: "", message: answer.detail }]);
  const umpire = Object.values(answer.seats).find(({ role, side }) => role === "umpire" && !side);
  location.assign(`/join/${umpire.join_code}?seats`);
});
