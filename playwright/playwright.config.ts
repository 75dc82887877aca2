import { defineConfig } from "@playwright/test";

const port = 8391;

export default defineConfig({
  testDir: ".",
  outputDir: "../test-results",
  reporter: "list",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: !!process.env.CI,
  // The site is served from a sub-path, as it may be when it is hosted.
  webServer: { command: `sirv . --dev --quiet --host localhost --port ${port}`, cwd: "..", port },
  use: {
    baseURL: `http://localhost:${port}/dist/`,
    viewport: { width: 1280, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    actionTimeout: 15_000,
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
