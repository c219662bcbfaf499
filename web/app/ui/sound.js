// The board's few sounds. They are made here, so there is nothing to download.

/** Each is a row of notes: their pitches in hertz, and the seconds between them. */
const SOUNDS = {
  seed: { pitches: [620], beat: 0.012 },
  capture: { pitches: [520, 780], beat: 0.04 },
  win: { pitches: [392, 494, 587, 784], beat: 0.13 },
  draw: { pitches: [440, 440], beat: 0.16 },
  loss: { pitches: [392, 330, 262], beat: 0.18 },
};
const LOUDNESS = 0.12;

let isOn = false;
/** @type {AudioContext | undefined} */
let audio;

export function switchSound(/** @type {boolean} */ on) {
  isOn = on;
  // A browser lets sound begin only while the user is doing something.
  for (const type of ["click", "keydown"]) addEventListener(type, wake, { capture: true });
  if (!on) audio?.suspend();
}

function wake() {
  if (!isOn || typeof AudioContext === "undefined") return;
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
}

export function sound(/** @type {keyof typeof SOUNDS} */ name) {
  if (!isOn || audio?.state !== "running") return;
  const { pitches, beat } = SOUNDS[name];
  for (const [index, frequency] of pitches.entries()) {
    const start = audio.currentTime + index * beat;
    const end = start + 4 * beat;
    const [note, volume] = [
      new OscillatorNode(audio, { type: "triangle", frequency }),
      new GainNode(audio),
    ];
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.001, end);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(end);
  }
}
