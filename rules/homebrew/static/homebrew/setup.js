// Gives back, as a workbook, whatever the set-up page is showing.
import { on, one } from "../web/dom.js";
import { download } from "../web/organiser.js";

on("click", "#save-workbook", () => {
  const { ruleset, json } = one("#campaign")?.dataset ?? {};
  download(`/api/v1/rulesets/${ruleset}/workbook-file`, json);
});
