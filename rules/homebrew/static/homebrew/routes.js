// The route that the server will choose, found here so that it shows at once, and with no network.

/** @typedef {Record<string, Record<string, number>>} Links The cost from each area to each that it leads to. */
/** @typedef {{cost: number, areas: string[]}} Route */

/** @param {Route} one @param {Route} other */
const worse = (one, other) =>
  one.cost - other.cost ||
  one.areas.length - other.areas.length ||
  (one.areas.join(" ") > other.areas.join(" ") ? 1 : -1);

/** @param {Links} links @param {(route: Route, next: string) => Route} onward @param {Route} start @param {string} goal */
function cheapest(links, onward, start, goal) {
  const [queue, reached] = [[start], new Set()];
  for (let route = queue.pop(); route; route = queue.sort((one, other) => worse(other, one)).pop()) {
    const here = route.areas[route.areas.length - 1];
    if (here === goal) return route;
    if (reached.has(here)) continue;
    reached.add(here);
    for (const next of Object.keys(links[here])) if (!reached.has(next)) queue.push(onward(route, next));
  }
  return undefined;
}

/** Undefined if there is no way.
 * @param {Links} links @param {{area: string, order?: {route: string[], progress: number}}} force @param {string[]} stops */
export function plan(links, { area, order }, stops) {
  /** @param {Route} route @param {string} next */
  function onward({ cost, areas }, next) {
    const behind = areas.length === 1 && next === order?.route[0] ? order.progress : 0;
    return {
      cost: cost + Math.max(0, links[areas[areas.length - 1]][next] - behind),
      areas: [...areas, next],
    };
  }
  /** @type {Route | undefined} */
  let route = { cost: 0, areas: [area] };
  for (const stop of stops) {
    if (!route) break;
    /** @type {boolean} */
    const linked = stops.length > 1 && Object.keys(links[route.areas[route.areas.length - 1]]).includes(stop);
    route = linked ? onward(route, stop) : cheapest(links, onward, route, stop);
  }
  return route;
}
