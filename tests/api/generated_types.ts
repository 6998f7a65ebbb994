// `npm run check` compiles this against the types that openapi-typescript makes from docs/openapi.json.
import type { components } from "../../.tools/api";

type Schemas = components["schemas"];

export const report: Schemas["ActionRequest"] = {
  id: "8b1f6c0e-5a55-4c1d-9d53-0d0f4a3c7e21",
  type: "report_combat",
  data: { battlegroup: "brigade-nord", hour: 1 },
};

// @ts-expect-error: a report names its hour.
export const vague: Schemas["ActionRequest"] = { id: "", type: "report_combat", data: { battlegroup: "x" } };

export function sectorLost(event: Schemas["ShownEvent"]): string | undefined {
  return event.type === "squadron_lost" ? event.data.sector : undefined;
}
