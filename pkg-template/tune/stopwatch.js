// Times calls under trial profiles, for one step of `tune`, and keeps the winners.

import { GpuVector } from "../classes/GpuVector.js";
import { collect } from "../collect.js";
import { contextOf } from "../contexts.js";
import { Program } from "../program.js";

/**
 * @import { Fields } from "../profiles.js"
 * @typedef {() => unknown} Job One call, on GPU arrays.
 */

/** A setting replaces the current one only if it takes under this share of its time, which noise seldom does. */
const CLEARLY_LESS = 0.98;
/** Each program is timed at least this often, in turns with the others, and its best time counts. */
const [FEWEST_ROUNDS, MOST_ROUNDS] = [2, 6];
/** The ms that one timing lasts. A browser may notice the end of the GPU's work a ms or two late. */
const [SHORTEST_BATCH, LONGEST_BATCH] = [12, 40];

export class Stopwatch {
  /** @type {{ destroy(): void }[]} */
  #owned = [];
  /**
   * By their plans' fingerprints, since many settings plan a call alike.
   * @type {Map<number, Program>}
   */
  #programs = new Map();
  #stopper = new AbortController();
  /** Fires when the time is up, or the caller's signal does. */
  #stop = this.#stopper.signal;
  /** @type {Promise<never>} */
  #stopped = new Promise((_, reject) => this.#stop.addEventListener("abort", () => reject(this.#stop.reason)));
  #timer;
  /** When this step stops repeating its timings. That leaves half its share of the time for compiling. */
  #due;
  #marker;

  /**
   * @param {GPUDevice} device
   * @param {Fields} fields The profile so far, which the step changes.
   * @param {{ end: number, steps: number, signal?: AbortSignal }} limits `steps` share the time until `end`.
   */
  constructor(device, fields, { end, steps, signal }) {
    this.#stopped.catch(() => {});
    this.device = device;
    this.fields = fields;
    const left = Math.max(0, end - performance.now());
    this.#due = performance.now() + left / steps / 2;
    this.#marker = this.own(GpuVector.zeros(device, 1));
    this.#timer = setTimeout(() => this.#stopper.abort(), left);
    signal?.addEventListener("abort", () => this.#stopper.abort(), { signal: this.#stop });
  }

  /** @param {unknown} error */
  isTimeUp(error) {
    return this.#stop.aborted && error === this.#stop.reason;
  }

  /** @type {<T extends { destroy(): void }>(resource: T) => T} */
  own(resource) {
    this.#owned.push(resource);
    return resource;
  }

  destroy() {
    clearTimeout(this.#timer);
    this.#stopper.abort();
    for (const resource of this.#owned) resource.destroy();
  }

  /**
   * The trial profile holds only while the job is planned, which takes no turn of the event loop, so the application's
   * own calls never meet it.
   * @type {(setting: Fields, job: Job) => Promise<Program>}
   */
  async #compileOne(setting, job) {
    this.#stop.throwIfAborted();
    const context = contextOf(this.device);
    const before = context.profile();
    context.useProfile({ ...this.fields, ...setting });
    const compiling = collect("record", this.device, job);
    context.useProfile(before);
    // Nothing can cut a compilation short, so when the time is up it is left to finish alone.
    const { plan } = await Promise.race([compiling, this.#stopped]);
    const program = this.#programs.get(plan.fingerprint());
    if (program) plan.free();
    else this.#programs.set(plan.fingerprint(), this.own(new Program(this.device, plan)));
    return program ?? /** @type {Program} */ (this.#owned.at(-1));
  }

  /**
   * The ms until a read that follows these runs has arrived.
   * @type {(runs: Program[]) => Promise<number>}
   */
  async #timeOf(runs) {
    this.#stop.throwIfAborted();
    const start = performance.now();
    await Promise.all([...runs.map((program) => program.run()), this.#marker.read()]);
    return performance.now() - start;
  }

  /**
   * The ms of one run of each program. They take turns, so that a GPU that is still speeding up favours none.
   * @param {Program[]} programs
   * @param {number} due
   */
  async #race(programs, due) {
    const delay = Math.min(await this.#timeOf([]), await this.#timeOf([]));
    const share = (due - performance.now()) / MOST_ROUNDS / programs.length;
    // Every timing lasts about as long, so that the delay of its read favours none.
    const batch = Math.max(SHORTEST_BATCH, 4 * delay, Math.min(share, LONGEST_BATCH));
    const runners = programs.map((program) => ({ program, count: 1, best: Number.POSITIVE_INFINITY }));
    for (let round = 0; round < FEWEST_ROUNDS || (round < MOST_ROUNDS && performance.now() < due); round++) {
      for (const runner of runners) {
        for (let isLongEnough = false; !isLongEnough; ) {
          const taken = await this.#timeOf(new Array(runner.count).fill(runner.program));
          isLongEnough = taken >= 0.8 * batch;
          if (isLongEnough) runner.best = Math.min(runner.best, taken / runner.count);
          runner.count = Math.ceil(runner.count * Math.min(16, batch / Math.max(taken - delay, 0)));
        }
      }
    }
    return new Map(runners.map(({ program, best }) => [program, best]));
  }

  /**
   * For each setting, the program of each job. They compile side by side.
   * @param {Fields[]} settings
   * @param {Job[]} jobs
   */
  compile(settings, jobs) {
    return Promise.all(settings.map((setting) => Promise.all(jobs.map((job) => this.#compileOne(setting, job)))));
  }

  /**
   * For each setting, the ms of each job.
   * @param {Fields[]} settings
   * @param {Job[]} jobs
   * @param {number} [share] Of the time that the step has left.
   */
  async times(settings, jobs, share = 0.5) {
    const table = await this.compile(settings, jobs);
    const due = performance.now() + share * (this.#due - performance.now());
    const times = await this.#race([...new Set(table.flat())], due);
    return table.map((programs) => programs.map((program) => Number(times.get(program))));
  }

  /**
   * Puts into the profile the setting under which the jobs are fastest. Each job counts alike, whatever its size.
   * @param {Fields[]} settings
   * @param {Job[]} jobs
   * @param {number} [share]
   */
  async choose(settings, jobs, share) {
    const [current, ...others] = await this.times([{}, ...settings], jobs, share);
    const shares = others.map((times) => times.reduce((all, time, at) => (all * time) / current[at], 1));
    const least = Math.min(...shares);
    if (least ** (1 / jobs.length) < CLEARLY_LESS) Object.assign(this.fields, settings[shares.indexOf(least)]);
  }

  /**
   * Doubles a job's size until it lasts a millisecond, so that it fills a large GPU and does not hold up a small one.
   * @param {number} size
   * @param {number} most
   * @param {(size: number) => Job} jobOf
   * @param {Fields} [setting]
   * @returns {Promise<{ size: number, ms: number }>}
   */
  async grow(size, most, jobOf, setting = {}) {
    const [[ms]] = await this.times([setting], [jobOf(size)], 0);
    return ms >= 1 || size >= most ? { size, ms } : this.grow(2 * size, most, jobOf, setting);
  }
}
