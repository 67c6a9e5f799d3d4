// @ts-check
// The server draws the page. This fetches it again, on a timer and as the reader types, and says how old it is.
// It follows patch.js and place.js in the same script.

const refreshMilliseconds = 1000 * Number(document.body.dataset.refreshSeconds);
const staleMilliseconds = 3 * refreshMilliseconds;
const typingMilliseconds = 200;
const patienceMilliseconds = 60_000;
const applicationID = /(application|container|attempt|job|task)_(e\d+_)?\d+_\d+/;

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const search = /** @type {HTMLInputElement} */ (document.querySelector("input[name=queue]"));
const isOverview = document.body.dataset.page === "overview";

let paused = false;
let timer = 0;
let inFlight = new AbortController();
/** Why the last fetch failed, or "". */
let lostCause = "";
let title = document.title;
let received = clocks();
/** How long the last page took to arrive. Its values can have aged by as much on the way. */
let transit = performance.now();
/** Back can bring a page from the browser's disk, and nothing then says how old it is. */
let undated = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0]?.type === "back_forward";

/** The monotonic clock stops while a phone sleeps, and the wall clock can be set back, so an age takes both. */
function clocks() {
  return { wall: Date.now(), monotonic: performance.now() };
}

/** @param {ReturnType<typeof clocks>} then @returns {number} */
function since(then) {
  const now = clocks();
  return Math.max(now.wall - then.wall, now.monotonic - then.monotonic);
}

/** @param {number} milliseconds @returns {string} */
function formatAge(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

/** Says how old the values are. Once they may no longer hold, that takes the place of the ResourceManager's state. */
function showAge() {
  const waited = since(received);
  const age = waited + Math.max(transit, Number(byID("state").dataset.ageMilliseconds ?? 0));
  const stale = lostCause !== "" || undated || waited >= staleMilliseconds;
  let doubt = "";
  if (lostCause) doubt = "No answer";
  else if (paused) doubt = "Paused";
  else if (stale) doubt = "Out of date";

  byID("age").hidden = undated || !("ageMilliseconds" in byID("state").dataset);
  byID("age").textContent = `${formatAge(age)} old`;
  byID("age").classList.toggle("old", age >= staleMilliseconds);
  byID("state").hidden = doubt !== "";
  byID("doubt").hidden = doubt === "";
  byID("doubt").className = `badge ${stale ? "never" : "warning"}`;
  if (byID("doubt").textContent !== doubt) byID("doubt").textContent = doubt;
  document.body.classList.toggle("stale", stale);
  document.title = doubt ? title.replace(/^[^·]*/, `${doubt} `) : title;
}

/** @param {() => void} action @param {number} delay */
function schedule(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

/** A page that nobody looks at must not load the ResourceManager. */
function tick() {
  showAge();
  if ((paused && !undated) || document.hidden) schedule(tick, refreshMilliseconds);
  else refresh();
}

async function refresh() {
  clearTimeout(timer);
  inFlight.abort();
  const mine = new AbortController();
  inFlight = mine;
  const late = new Error("No reply within a minute");
  const patience = setTimeout(() => mine.abort(late), patienceMilliseconds);
  /** @type {Document | undefined} */
  let fresh;
  try {
    const sent = clocks();
    fresh = await load(mine.signal);
    transit = since(sent);
    lostCause = "";
  } catch (error) {
    if (mine.signal.aborted && mine.signal.reason !== late) return;
    lostCause = String(error instanceof Error ? error.message : error);
  } finally {
    clearTimeout(patience);
  }
  keepingPlace(header.offsetHeight, () => show(fresh));
  schedule(tick, refreshMilliseconds);
}

/** @param {AbortSignal} signal @returns {Promise<Document>} */
async function load(signal) {
  // fetch refuses an address with a user and password in it.
  const response = await fetch(location.origin + location.pathname + location.search, { signal });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  // The page of a queue that is gone has status 404, and is an answer all the same.
  if (fresh.querySelector("main[data-live]")) return fresh;
  throw new Error(response.ok ? "Something else answered in its place" : `HTTP status ${response.status}`);
}

/** @param {Document | undefined} fresh is missing if the fetch failed. */
function show(fresh) {
  if (fresh) {
    for (const part of document.querySelectorAll("[data-live]")) patch(part, fresh.getElementById(part.id) ?? part);
    title = fresh.title;
    received = clocks();
    undated = false;
  }
  byID("lost").hidden = lostCause === "";
  byID("lost").lastElementChild?.replaceChildren(`(${lostCause})`);
  document.body.classList.remove("loading");
  showAge();
}

/** A pause lasts from page to page in this tab. @param {boolean} [chosen] is missing to take it over. */
function pause(chosen) {
  paused = chosen ?? paused;
  try {
    if (chosen === undefined) paused = sessionStorage.getItem("paused") === "true";
    else sessionStorage.setItem("paused", String(chosen));
  } catch {
    // A browser that blocks cookies blocks this too.
  }
  byID("pause").textContent = paused ? "Resume" : "Pause";
  showAge();
}

function typedApplication() {
  return applicationID.test(search.value.trim());
}

function applyFilter() {
  const query = new URLSearchParams(location.search);
  query.delete("rows");
  query.delete("queue");
  // An address with an application id redirects, which would trap the browser's back button.
  if (search.value && !typedApplication()) query.set("queue", search.value);
  history.replaceState(null, "", `?${query}`);
  document.body.classList.add("loading");
  forgetPlace();
  scrollTo(0, 0);
  inFlight.abort();
  schedule(refresh, typingMilliseconds);
}

/** navigator.clipboard exists only over HTTPS, which few exporters have. @param {HTMLElement} button */
function copy(button) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", button.dataset.copy ?? "");
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(button.closest(".edit")?.lastElementChild ?? button);
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (copied) getSelection()?.removeAllRanges();
  button.textContent = copied ? "Copied" : "Copy it by hand";
}

byID("main").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy) copy(target);
});
search.addEventListener("input", () => {
  byID("open").hidden = !typedApplication();
  if (isOverview) applyFilter();
});
search.form?.addEventListener("submit", (event) => {
  if (!isOverview || typedApplication()) return;
  event.preventDefault();
  applyFilter();
});
byID("pause").addEventListener("click", () => {
  pause(!paused);
  tick();
});
addEventListener("pageshow", () => pause());
document.addEventListener("visibilitychange", tick);
new ResizeObserver(() => document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`)).observe(header);

// A proxy may serve the page at /prefix, without the slash that a relative link needs.
if (isOverview && !location.pathname.endsWith("/")) {
  const slashed = new URL(document.URL);
  slashed.pathname += "/";
  history.replaceState(history.state, "", slashed);
}
document.documentElement.classList.add("scripted");
byID("pause").hidden = false;
pause();
setInterval(showAge, 1000);
schedule(tick, undated ? 0 : refreshMilliseconds);
