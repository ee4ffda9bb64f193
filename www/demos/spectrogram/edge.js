// An edge of the filter: a slider that lies across the spectrogram, for a pointer or the keyboard.

/** In Hz. @type {Record<string, number>} */
const MOVES = {
  ArrowUp: 100,
  ArrowRight: 100,
  ArrowDown: -100,
  ArrowLeft: -100,
  PageUp: 1000,
  PageDown: -1000,
  Home: -Infinity,
  End: Infinity,
};

/**
 * Returns what gives its frequency.
 * @type {(handle: HTMLElement, changed: () => void) => () => number}
 */
export function createEdge(handle, changed) {
  const [highest, frequency] = [Number(handle.ariaValueMax), () => Number(handle.ariaValueNow)];
  /** @param {number} wanted */
  function moveTo(wanted) {
    const hertz = Math.round(Math.min(Math.max(wanted, 0), highest));
    const text = `${hertz.toLocaleString("en")} Hz`;
    Object.assign(handle, { ariaValueNow: String(hertz), ariaValueText: text });
    handle.dataset.text = text;
    handle.style.bottom = `${(100 * hertz) / highest}%`;
  }
  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = ({ pointerId, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { bottom, height } = /** @type {Element} */ (handle.parentElement).getBoundingClientRect();
    moveTo((highest * (bottom - clientY)) / height);
    changed();
  };
  handle.onkeydown = (event) => {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    moveTo(frequency() + MOVES[event.key]);
    changed();
  };
  moveTo(frequency());
  return frequency;
}
