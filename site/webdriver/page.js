// The page in a WebDriver session, used as a person would use it. It reads only the
// document, since in Firefox a driver's script would get its own copy of each module.

import { By, error } from "selenium-webdriver";

/** How long to wait for anything, in milliseconds, on however busy a machine. */
const patience = 90_000;

export class Page {
  /** @param {import("selenium-webdriver").WebDriver} driver */
  constructor(driver) {
    this.driver = driver;
  }

  /** Resolves to the value of an expression. @param {string} expression */
  evaluate(expression, ...args) {
    return this.driver.executeScript(`return ${expression}`, ...args);
  }

  /** Waits for an expression to be true, and resolves to its value. @param {string} condition */
  async until(condition, ...args) {
    try {
      return await this.driver.wait(() => this.evaluate(condition, ...args), patience, undefined, 30);
    } catch (cause) {
      if (!(cause instanceof error.TimeoutError)) throw cause;
      throw new Error(`never true: ${condition} ${args}\nThe page says:\n${await this.text("body")}`);
    }
  }

  /** Loads an address afresh. @param {string} address */
  async visit(address) {
    await this.driver.get("about:blank");
    await this.driver.get(address);
    await this.#started();
  }

  async reload() {
    await this.driver.navigate().refresh();
    await this.#started();
  }

  #started() {
    return this.until(`document.querySelector(":root[data-ready]:not([data-loading])")`);
  }

  /** @param {string} selector */
  text(selector) {
    return this.evaluate("document.querySelector(arguments[0]).innerText", selector);
  }

  /** @param {string} selector @returns {Promise<DOMRect>} */
  box(selector) {
    return this.evaluate("document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector);
  }

  /** Waits until some visible elements have a text in them. @param {string} selector @param {string} text */
  see(selector, text, atLeast = 1) {
    const shows = "(e) => e.checkVisibility() && e.textContent.includes(arguments[1])";
    return this.until(
      `[...document.querySelectorAll(arguments[0])].filter(${shows}).length >= ${atLeast}`,
      selector,
      text,
    );
  }

  /** Clicks with the mouse, on each element once it is enabled and at rest. @param {string[]} selectors */
  async click(...selectors) {
    for (const selector of selectors) {
      const usable = `(e) => e?.checkVisibility() && !e.disabled && !e.closest("[data-moving]") && e`;
      const origin = await this.until(`(${usable})(document.querySelector(arguments[0]))`, selector);
      await this.driver.actions().move({ origin, duration: 0 }).click().perform();
    }
  }

  /** Draws a line with the mouse. @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
  async drag(from, to) {
    await this.driver.actions().move(from).press().move(to).release().perform();
  }

  /** WebDriver cannot drag from outside the window. So it picks the file in a field, and a script drops it. @param {string} path */
  async drop(path) {
    await this.evaluate(`document.body.insertAdjacentHTML("beforeend", '<input id="dragged" type="file">')`);
    const field = await this.driver.findElement(By.id("dragged"));
    await field.sendKeys(path);
    await this.driver.executeScript((input) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(input.files[0]);
      input.remove();
      for (const type of ["dragenter", "dragover", "drop"]) {
        document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
      }
    }, field);
  }
}
