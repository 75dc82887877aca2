// What is measured inside a page, alike for Tela and for its peer. Times are in milliseconds.

import type { Locator, Page, Worker } from "@playwright/test";

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The mean time between frames while the wheel pans, or the pointer drags, once round a circle. */
export function frameTime(target: Locator, gesture: "pan" | "drag", frames: number): Promise<number> {
  return target.evaluate(
    async (element, { gesture, frames }) => {
      const box = element.getBoundingClientRect();
      const radius = gesture === "pan" ? 200 : 100;
      const at = (step: number) => ({
        x: radius * Math.sin((step / frames) * 2 * Math.PI),
        y: radius * (1 - Math.cos((step / frames) * 2 * Math.PI)),
      });
      const press = (kind: string, step: number) => {
        const options = {
          bubbles: true,
          view: window,
          buttons: 1,
          clientX: box.x + box.width / 2 + at(step).x,
          clientY: box.y + box.height / 2 + at(step).y,
        };
        element.dispatchEvent(new PointerEvent(`pointer${kind}`, options));
        element.dispatchEvent(new MouseEvent(`mouse${kind}`, options));
      };
      const scroll = (step: number) => {
        const [deltaX, deltaY] = [at(step).x - at(step - 1).x, at(step).y - at(step - 1).y];
        element.dispatchEvent(new WheelEvent("wheel", { bubbles: true, cancelable: true, deltaX, deltaY }));
      };
      if (gesture === "drag") press("down", 0);
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      for (let step = 1; step <= frames; step++) {
        if (gesture === "pan") scroll(step);
        else press("move", step);
        await new Promise(requestAnimationFrame);
      }
      const time = (performance.now() - start) / frames;
      if (gesture === "drag") press("up", frames);
      return time;
    },
    { gesture, frames },
  );
}

/** From dropping a file on the page to the frame after all of it is checked and drawn. */
export function openingTime(page: Page, text: string): Promise<number> {
  return page.evaluate(async (text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "large.yaml"));
    const start = performance.now();
    document.body.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
    const isDrawn = () => document.querySelector("[aria-busy=false] .surface > canvas:not([hidden])");
    await new Promise<void>((done) => {
      const attributeFilter = ["aria-busy", "hidden"];
      new MutationObserver(() => isDrawn() && done()).observe(document.body, { subtree: true, attributeFilter });
    });
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  }, text);
}

/** For each of some keys, the time from its press until the problem list has changed; and the page's longest task. */
export async function keystrokeTimes(page: Page, keys: string[]): Promise<{ times: number[]; longest: number }> {
  const record = await page.evaluateHandle(() => {
    const record = { times: [] as number[], longest: 0 };
    let pressed: number | undefined;
    addEventListener(
      "keydown",
      (event) => {
        pressed = event.timeStamp;
      },
      true,
    );
    const note = () => {
      if (pressed !== undefined) record.times.push(performance.now() - pressed);
      pressed = undefined;
    };
    new MutationObserver(note).observe(document.querySelector(".problems ul") as Node, {
      subtree: true,
      childList: true,
    });
    new PerformanceObserver((tasks) => {
      record.longest = Math.max(record.longest, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
    return record;
  });
  for (const key of keys) {
    await page.keyboard.press(key);
    // Playwright's own ways to wait would be long tasks of the page.
    await page.evaluate(async () => {
      do await new Promise((done) => setTimeout(done, 100));
      while (document.querySelector(".shell[aria-busy=true]"));
    });
  }
  return record.jsonValue();
}

/** For each of some keys, how long the worker takes from getting the first request after it until it posts the reply. */
export async function workerTimes(
  worker: Worker,
  keys: string[],
  press: (key: string) => Promise<void>,
): Promise<number[]> {
  const record = await worker.evaluateHandle(() => {
    const [times, post] = [[] as number[], self.postMessage.bind(self)];
    let replied = 0;
    self.postMessage = (reply: unknown) => {
      replied = performance.now();
      post(reply);
    };
    // This listener runs after the worker's own.
    addEventListener("message", (request) => times.push(replied - request.timeStamp));
    return times;
  });
  const times: number[] = [];
  for (const key of keys) {
    await press(key);
    times.push(await record.evaluate((times) => times.splice(0)[0] ?? Number.NaN));
  }
  return times;
}
