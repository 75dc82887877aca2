// Prints the page's figures and React Flow's as rows of a table. scripts/bench runs it, with a folder of inputs.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { type Browser, chromium } from "@playwright/test";
import sirv from "sirv";
import { Designer } from "../designer.ts";
import { frameTime, keystrokeTimes, median, openingTime } from "./probes.ts";

const inputs = process.argv[2] ?? "";
const read = (name: string): string => readFileSync(join(inputs, name), "utf8");
const row = (label: string, value: number, unit = "ms"): void =>
  console.log(`| ${label} | ${value.toFixed(1)} ${unit} |`);
const server = createServer(sirv("dist", { dev: true })).listen(0, "localhost");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
// At 60 frames a second, all that is fast enough would take the same time.
const unbridled = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-frame-rate-limit", "--disable-gpu-vsync"],
});
const viewport = { width: 1280, height: 720 };

async function fresh(host: Browser): Promise<Designer> {
  const tela = new Designer(await host.newPage({ viewport }));
  await tela.visit(`http://localhost:${(server.address() as AddressInfo).port}/`);
  return tela;
}

/** Gives where the nodes were put, and the size of the canvas. */
async function canvas() {
  const openings: number[] = [];
  let tela = await fresh(unbridled);
  for (let run = 0; run < 3; run++) {
    await tela.page.close();
    tela = await fresh(unbridled);
    openings.push(await openingTime(tela.page, read("5000.yaml")));
  }
  row("Tela: open 5,000 nodes", median(openings));
  await tela.settle();
  row("Tela: pan, all in view", await frameTime(tela.canvas, "pan", 120));
  const svg = (await tela.exported("Picture as SVG")).toString();
  const cards = svg.matchAll(/class="card[^>]*translate\((\S+) (\S+)\)"><title>(\w+)/g);
  const nodes = [...cards].map(([, x, y, id]) => ({
    id,
    position: { x: Number(x), y: Number(y) },
    data: { label: id },
  }));
  await tela.press("Control+k");
  await tela.page.keyboard.type("web_500");
  await tela.press("Enter");
  row("Tela: pan at 100%", await frameTime(tela.canvas, "pan", 120));
  row("Tela: drag at 100%", await frameTime(tela.node("web_500"), "drag", 120));
  const size = await tela.canvas.boundingBox();
  await tela.page.close();
  return { nodes, size: size ?? viewport };
}

async function peer({ nodes, size }: Awaited<ReturnType<typeof canvas>>): Promise<void> {
  const graph = JSON.parse(execFileSync("target/release/tela", ["graph", join(inputs, "5000.yaml")]).toString());
  const edges = graph.edges.map((edge: object, id: number) => ({ ...edge, id: `${id}` }));
  const { x, y } = nodes.find(({ id }) => id === "web_500")?.position ?? { x: 0, y: 0 };
  for (const view of [undefined, { x: size.width / 2 - x, y: size.height / 2 - y, zoom: 1 }]) {
    const page = await unbridled.newPage({ viewport });
    await page.setContent(`<main style="width: ${size.width}px; height: ${size.height}px"></main>`);
    await page.addStyleTag({ content: read("peer.css") });
    await page.addScriptTag({ content: read("peer.js") });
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
    const pane = page.locator(".react-flow__pane");
    if (view) {
      row("React Flow: pan at 100%", await frameTime(pane, "pan", 120));
      row("React Flow: drag at 100%", await frameTime(page.locator("[data-id=web_500]"), "drag", 120));
    } else {
      row("React Flow: draw 5,000 nodes", opening);
      row("React Flow: pan, all in view", await frameTime(pane, "pan", 20));
    }
    await page.close();
  }
}

/** Types in a misspelt name in the first stack, so that all the rest of the file moves and the message changes. */
async function typing(label: string, text: string, profiles?: string): Promise<void> {
  const tela = await fresh(browser);
  await tela.open({ "typed.yaml": text.replace("host: web_0", "host: web_0x") });
  if (profiles) await tela.pick(() => tela.button("Find in a folder…").first().click(), profiles);
  await tela.tab("YAML");
  await tela.errors.filter({ hasText: "web_0x" }).locator(".problem").click();
  await tela.settle();
  await tela.press("ArrowRight");
  const keys = Array.from({ length: 21 }, (_, index) => (index % 2 === 0 ? "y" : "Backspace"));
  const { times, longest } = await keystrokeTimes(tela.page, keys, () => tela.settle());
  row(`Tela: keystroke, ${label}`, median(times));
  console.log(`| Tela: longest task meanwhile | ${longest > 0 ? `${longest} ms` : "under 50 ms"} |`);
  await tela.page.close();
}

async function awkwardShapes(): Promise<void> {
  for (const shape of ["hub", "dense", "groups"]) {
    const tela = await fresh(browser);
    const start = performance.now();
    await tela.open({ "shape.yaml": read(`${shape}/main.yaml`) });
    row(`Tela: open the shape \`${shape}\``, performance.now() - start);
    await tela.page.close();
  }
}

const drawn = await canvas();
await awkwardShapes();
await typing("200 nodes", read("200.yaml"));
const profiles = join(process.env.TELA_CORPUS ?? "", "oasis/profiles");
if (existsSync(profiles)) {
  const importing = read("200-2.0.yaml").replace(
    "\n",
    '\nimports: [{ profile: "io.kubernetes:1.35", namespace: k8s }]\n',
  );
  await typing("200 nodes with io.kubernetes:1.35", importing, profiles);
}
await typing("5,000 nodes", read("5000.yaml"));
if (!process.env.TELA_ALONE) await peer(drawn);
await browser.close();
await unbridled.close();
server.close();

const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const sizes = files.map((entry) => brotliCompressSync(readFileSync(join(entry.parentPath, entry.name))).length);
row("Tela: download, after brotli", sizes.reduce((sum, size) => sum + size) / 1000, "kB");
