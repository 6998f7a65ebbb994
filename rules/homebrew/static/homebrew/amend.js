// The umpire's changed workbook: read it, and show its faults or what differs.
import { api, base } from "../web/api.js";
import { make, on, one } from "../web/dom.js";
import { faultList, sentencesOf } from "../web/faults.js";
import { draw } from "../web/parts.js";

// Choosing the same file again, once it is mended, must count as a change.
on("click", "#amended", (input) => {
  input.value = "";
});

on("change", "#amended", async ({ files: [file] }) => {
  const shown = one("#amendment");
  if (!shown || !file) return;
  const response = await api("workbook", { method: "POST", body: file }).catch(() => null);
  const answer = (await response?.json()) ?? { detail: "There is no connection." };
  if (response?.ok) return draw(shown, `${base}ask/compare_rules`, { scenario: answer.scenario });
  shown.replaceChildren(faultList(sentencesOf(answer)));
});

on("sent", "#amendment", (shown) =>
  shown.replaceChildren(make("p", { className: "notice" }, "It has been sent.")),
);
