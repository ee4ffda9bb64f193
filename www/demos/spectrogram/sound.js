// Sounds, as samples of one channel, and a player that loops one.

export const RATE = 22_050;
const [MOST_BYTES, MOST_SECONDS] = [20e6, 30];

/** A tune with overtones, under a whistle that sweeps up and down. */
export function makeTune() {
  const [notes, noteSamples] = [[0, 4, 7, 12, 9, 5, 7, 4, 2, 5, 11, 14, 12, 7, 4, 0], 8192];
  const noteSeconds = noteSamples / RATE;
  return new Float32Array(notes.length * noteSamples).map((_, at) => {
    const time = at / RATE;
    const [pitch, age] = [330 * 2 ** (notes[Math.floor(at / noteSamples)] / 12), time % noteSeconds];
    const loudness = Math.min(1, 100 * age, 100 * (noteSeconds - age)) * Math.exp(-6 * age);
    let sample =
      0.01 * Math.sin(2 * Math.PI * (7500 * time + 1000 * Math.sin((2 * Math.PI * time) / (8 * noteSeconds))));
    for (let overtone = 1; overtone <= 8; overtone++)
      sample += (0.2 * loudness * Math.sin(2 * Math.PI * overtone * pitch * age)) / overtone ** 1.5;
    return sample;
  });
}

/** The start of a file's sound, with its channels mixed. @param {File} file */
export async function readSound(file) {
  if (file.size > MOST_BYTES)
    throw new Error(
      `${file.name} has ${Math.ceil(file.size / 1e6)} MB, and this page takes up to ${MOST_BYTES / 1e6}.`,
    );
  const buffer = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Error(`This browser cannot read ${file.name} as a sound. Try an MP3 or a WAV file.`);
  });
  const mixer = new OfflineAudioContext(1, Math.min(buffer.length, MOST_SECONDS * RATE), RATE);
  const source = new AudioBufferSourceNode(mixer, { buffer });
  source.connect(mixer.destination);
  source.start();
  const samples = (await mixer.startRendering()).getChannelData(0);
  if (!samples.every(Number.isFinite)) throw new Error(`${file.name} is damaged: some of its samples are not numbers.`);
  return samples;
}

export class Player {
  /** Made at the first click, since a browser allows no sound before. @type {AudioContext | undefined} */
  #context;
  /** @type {AudioBufferSourceNode | undefined} */
  #source;
  #buffer = new AudioBuffer({ length: 1, sampleRate: RATE });
  /** When the sound began, by the context's clock, which stands still during a pause. */
  #start = 0;

  rewind() {
    this.#start = this.#context?.currentTime ?? 0;
  }

  /** The sample that is being played. */
  get place() {
    return Math.floor(((this.#context?.currentTime ?? 0) - this.#start) * RATE) % this.#buffer.length;
  }

  /** Goes on from the same place, with other samples. @param {Float32Array} samples */
  load(samples) {
    this.#buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    this.#buffer.getChannelData(0).set(samples);
    this.#connect();
  }

  #connect() {
    if (!this.#context) return;
    this.#source?.stop();
    this.#source = new AudioBufferSourceNode(this.#context, { buffer: this.#buffer, loop: true });
    this.#source.connect(this.#context.destination);
    this.#source.start(0, this.place / RATE);
  }

  play() {
    this.#context ??= new AudioContext();
    this.#connect();
    this.#context.resume();
  }

  pause = () => this.#context?.suspend();
  close = () => this.#context?.close();
}
