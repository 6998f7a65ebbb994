// Takes over what the old laptop's page holds. Any site can open this one, so only a seat's own pass lets its taps in.
import { campaign, OWN, request } from "./api.js";
import { put } from "./receipts.js";
import { bringBack } from "./restored.js";

const GAME = `watchkeeper:${campaign}:`;

/** @param {Record<string, string>} held */
async function takeOver(held) {
  const own = Object.entries(held).filter(([key]) => key.startsWith(GAME));
  const passes = own.filter(([key]) => key.endsWith(":pass")).map(([key, pass]) => [key.split(":")[2], pass]);
  const body = JSON.stringify(Object.fromEntries(passes));
  const { seats, fault } = await (await request(location.pathname, { method: "POST", body })).json();
  if (fault) return { fault };
  for (const [key, text] of own) if (seats.includes(key.split(":")[2])) put(key, text);
  await bringBack(); // Here, since the seat's own page cannot open if the restore lost the seat too.
  return { seats, stamp: localStorage.getItem(`${OWN}stamp`) ?? "" };
}

addEventListener("message", async ({ source, origin, data }) => {
  if (source !== opener) return;
  const answer = await takeOver(data).catch(() => ({ fault: "The new laptop did not answer. Try again." }));
  opener.postMessage(answer, origin);
});
opener?.postMessage({ ready: true }, "*");
