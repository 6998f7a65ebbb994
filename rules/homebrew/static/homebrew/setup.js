// Gives back, as a workbook, whatever the set-up page is showing.
import { make, on, one } from "../web/dom.js";
import { call } from "../web/organiser.js";

on("click", "#save-workbook", async () => {
  const { ruleset, json } = one("#campaign")?.dataset ?? {};
  const response = await call(`/api/v1/rulesets/${ruleset}/workbook-file`, json);
  if (response?.ok)
    make("a", { href: URL.createObjectURL(await response.blob()), download: "workbook.xlsx" }).click();
});
