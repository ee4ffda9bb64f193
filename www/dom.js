/**
 * @typedef {object} Page
 * @property {GPUDevice} device
 * @property {HTMLElement} section
 * @property {HTMLFormElement} form
 * @property {any} fields The form's controls, by name.
 * @property {HTMLElement} status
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
 * An event handler that shows its failure in the status line.
 * @type {(status: HTMLElement, action: () => Promise<unknown>) => () => Promise<unknown>}
 */
export const reporting = (status, action) => () =>
  action().catch((error) => {
    status.textContent = error.message;
  });

/** @param {HTMLCanvasElement} canvas */
export const brushOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
