// Opens an audit page in Chromium, uses its filters, and prints what a reader would see.
// Usage: node browse.cjs CHROMIUM PAGE [PICTURE]
const { chromium } = require("playwright-core");
const { pathToFileURL } = require("node:url");

const [executablePath, file, picture] = process.argv.slice(2);
const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];

(async () => {
  const browser = await chromium.launch({ executablePath, args: quiet.map((f) => `--disable-${f}`) });
  const page = await browser.newPage({ viewport: { width: 1280, height: 940 } });
  const seen = { requests: [], problems: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => seen.problems.push(message.text()));
  page.on("pageerror", (error) => seen.problems.push(error.message));
  await page.goto(pathToFileURL(file).href);
  if (picture) await page.screenshot({ path: picture });

  const rows = () => page.locator("tbody tr:visible").allInnerTexts();
  seen.rows = await rows();
  seen.elements = await page.$$eval("*", (all) => [...new Set(all.map((e) => e.localName))]);
  seen.tiles = await page.$$eval("#map span", (tiles) =>
    tiles.map((tile) => ({
      path: tile.closest(".file").dataset.path,
      title: tile.title,
      colour: getComputedStyle(tile).backgroundColor,
      area: tile.offsetWidth * tile.offsetHeight,
    })),
  );
  await page.selectOption("#severity", "warning");
  seen.warnings = await rows();
  await page.selectOption("#severity", "");
  await page.fill("#words", "ERROR stale");
  seen.searched = await rows();
  await page.locator("#map .file").last().click();
  seen.clicked = await rows();
  seen.count = await page.innerText("#count");
  await browser.close();
  console.log(JSON.stringify(seen));
})();
