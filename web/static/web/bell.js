// The hall screen's bell, made from a few sine waves. Browsers allow sound only after a click.
import { on } from "./dom.js";

/** @type {AudioContext | undefined} */
let audio;
let rungAt = 0;

export function ring() {
  if (!audio || Date.now() - rungAt < 2000) return;
  rungAt = Date.now();
  for (const stroke of [0, 0.5]) {
    for (const [overtone, loudness] of [
      [1, 0.3],
      [2, 0.15],
      [2.4, 0.1],
      [4.2, 0.05],
    ]) {
      const start = audio.currentTime + stroke;
      const [tone, volume] = [new OscillatorNode(audio, { frequency: 660 * overtone }), new GainNode(audio)];
      volume.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, start + 3);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 3);
    }
  }
}

on("click", "#sound", (button) => {
  audio ??= new AudioContext();
  button.textContent = "The sound is on: try it";
  ring();
});
