// The little that the other modules need of the document. Text only ever goes in as text.

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement | undefined} */
export const one = (selector, within) => all(selector, within)[0];

/**
 * Listens on the document, so that it goes on working as parts of the page are replaced.
 * @param {string} type @param {string} selector @param {(element: any, event: Event) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(
    type,
    (event) => {
      const element = event.target instanceof Element && event.target.closest(selector);
      if (element) handle(element, event);
    },
    ["error", "invalid", "toggle"].includes(type),
  ); // Those do not bubble.
}

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
