// Opens pages in which React Flow draws what Tela has drawn.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Browser } from "@playwright/test";
import type { Designer } from "../designer.ts";

interface Scene {
  nodes: { id?: string; position: { x: number; y: number } }[];
  edges: object[];
  size: { width: number; height: number };
}

export class PeerPage {
  readonly #inputs: string;
  readonly #scene: Scene;

  private constructor(inputs: string, scene: Scene) {
    this.#inputs = inputs;
    this.#scene = scene;
  }

  /** Takes the positions and the size of the canvas from a page that has `5000.yaml` open. */
  static async like(tela: Designer, inputs: string): Promise<PeerPage> {
    const svg = (await tela.exported("Picture as SVG")).toString();
    const cards = svg.matchAll(/class="card[^>]*translate\((\S+) (\S+)\)"><title>(\w+)/g);
    const nodes = [...cards].map(([, x, y, id]) => ({
      id,
      position: { x: Number(x), y: Number(y) },
      data: { label: id },
    }));
    const graph = JSON.parse(execFileSync("target/release/tela", ["graph", join(inputs, "5000.yaml")]).toString());
    const edges = graph.edges.map((edge: object, id: number) => ({ ...edge, id: `${id}` }));
    const size = await tela.canvas.boundingBox();
    if (!size) throw new Error("the canvas is hidden");
    return new PeerPage(inputs, { nodes, edges, size });
  }

  /** Draws all nodes, or those around one at a zoom of 100%. `opening` is how long that took. */
  async draw(browser: Browser, centre?: string) {
    const { nodes, edges, size } = this.#scene;
    const at = nodes.find(({ id }) => id === centre)?.position;
    const view = at && { x: size.width / 2 - at.x, y: size.height / 2 - at.y, zoom: 1 };
    const page = await browser.newPage();
    await page.setContent(`<main style="width: ${size.width}px; height: ${size.height}px"></main>`);
    await page.addStyleTag({ path: join(this.#inputs, "peer.css") });
    await page.addScriptTag({ path: join(this.#inputs, "peer.js") });
    const opening = await page.evaluate(
      async ([nodes, edges, view]) => {
        const start = performance.now();
        (window as unknown as { draw: (...all: unknown[]) => void }).draw(nodes, edges, view);
        while (!document.querySelector(".react-flow__edge")) await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        return performance.now() - start;
      },
      [nodes, edges, view],
    );
    await page.waitForTimeout(2000);
    return { page, opening, pane: page.locator(".react-flow__pane") };
  }
}
