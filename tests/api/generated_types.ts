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

export function texts(page: Schemas["EventPage"]): string[] {
  return page.events.map((entry) => ("type" in entry ? entry.text : `Face down: ${entry.seq}`));
}

export function squadronsOf(state: Schemas["State"]): number | undefined {
  return state.ruleset === "arctic-strike" ? state.game.sides.nato?.fighter_squadrons : undefined;
}

export function turnOf(state: Schemas["State"]): number {
  // @ts-expect-error: Arctic Strike's turns belong to its tables.
  state.game.turn;
  return state.ruleset === "arctic-strike" ? 0 : state.game.turn;
}

export function buttons(state: Schemas["State"], id: string): [string, Schemas["ActionRequest"]][] {
  return state.allowed_actions.flatMap((allowed) =>
    allowed.choices.map((data, index): [string, Schemas["ActionRequest"]] => [
      allowed.labels[index],
      { id, type: allowed.type, data },
    ]),
  );
}

export function edited(allowed: Schemas["AllowedAction"], id: string): Schemas["ActionRequest"] {
  const choice = allowed.choices[0] as unknown as Schemas["ExtendHour"];
  return { id, type: "extend_hour", data: { ...choice, seconds: 2 * choice.seconds } };
}

// @ts-expect-error: there is no such action.
export const misspelt: Schemas["ActionRequest"] = { id: "", type: "ring_bel", data: { hour: 1 } };
