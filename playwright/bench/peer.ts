// React Flow, drawing a graph whose positions are given.

import { type Edge, type Node, ReactFlow, type Viewport } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

/** With a viewport, it draws only what is in view. */
function draw(defaultNodes: Node[], defaultEdges: Edge[], defaultViewport?: Viewport): void {
  const view = defaultViewport ? { defaultViewport, onlyRenderVisibleElements: true } : { fitView: true };
  const flow = createElement(ReactFlow, {
    defaultNodes,
    defaultEdges,
    minZoom: 0.001,
    panOnScroll: true,
    panOnScrollSpeed: 1,
    ...view,
  });
  createRoot(document.querySelector("main") as HTMLElement).render(flow);
}

Object.assign(window, { draw });
