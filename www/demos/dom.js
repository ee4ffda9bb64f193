/**
 * @typedef {object} Page
 * @property {GPUDevice} device
 * @property {boolean} hasGpu Otherwise the device is the processor.
 * @property {HTMLFormElement} form
 * @property {any} fields The form's controls, by name.
 * @property {HTMLElement} status
 * @property {AbortSignal} leaving Aborted when the visitor goes to another page.
 * @typedef {(page: Page) => void} Start
 */

/** @type {<S extends string>(parent: ParentNode, selector: S) => S extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[S] : HTMLElement} */
export const find = (parent, selector) => /** @type {any} */ (parent.querySelector(selector));

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>, ...children: (Node | string)[]) => HTMLElementTagNameMap[Tag]} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Turns buttons on or off. They are never `disabled`, since that would take the keyboard's focus away from them.
 * @type {(isOn: boolean, ...buttons: Element[]) => void}
 */
export function enable(isOn, ...buttons) {
  for (const button of buttons) button.ariaDisabled = String(!isOn);
}

/** Three digits of a figure. */
export const rounded = (/** @type {number} */ figure) => figure.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {HTMLCanvasElement} canvas */
export const brushOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
