// The hall screen's bell and a phone's chime, made from a few sine waves. Browsers allow sound only after a click.
import { on } from "./dom.js";

/** @type {AudioContext | undefined} */
let audio;
let [bellIsOn, rungAt] = [false, 0];

/** @param {number} pitch @param {number} after @param {number} seconds */
function strike(pitch, after, seconds) {
  audio ??= new AudioContext();
  for (const [overtone, loudness] of [
    [1, 0.3],
    [2, 0.15],
    [2.4, 0.1],
    [4.2, 0.05],
  ]) {
    const start = audio.currentTime + after;
    const [tone, volume] = [new OscillatorNode(audio, { frequency: pitch * overtone }), new GainNode(audio)];
    volume.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, start + seconds);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
  }
}

export function ring() {
  if (!bellIsOn || Date.now() - rungAt < 2000) return;
  rungAt = Date.now();
  for (const after of [0, 0.5]) strike(660, after, 3);
}

export function chime() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  navigator.vibrate?.([120, 60, 120]);
  strike(1320, 0, 0.5);
}

on("click", "#sound", (button) => {
  bellIsOn = true;
  button.textContent = "The sound is on: try it";
  ring();
});

// An iPhone cannot vibrate, and stays silent unless the sound was set up during a tap.
on("touchend", "body", () => {
  audio ??= new AudioContext();
});
