// Plays one simulated observer's scanpath, and shows whom they have found so far.

const part = (name) => document.getElementById(`replay-${name}`);
const search = JSON.parse(part("data").textContent);
const COLOURS = ["#0a6ebd", "#e07b00", "#1a9850", "#c2257c", "#7b52c7", "#8c6d31", "#17a2b8", "#555555"];
const TRAIL = 8;
const PLOT = { width: 400, height: 200 };
const inSeconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const percent = (share) => `${Math.round(100 * share)}%`;
const colourOf = (index) => COLOURS[index % COLOURS.length];
let scene, overlay, now, lastFrame = null;

function draw(parent, kind, attributes, text = "") {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", kind));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function showScene() {
  scene = search.scenes[part("scene").selectedIndex];
  const [width, height] = scene.size;
  part("view").replaceChildren();
  part("view").setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
  draw(part("view"), "image", { href: scene.picture, x: -0.5, y: -0.5, width, height, preserveAspectRatio: "none" });
  overlay = draw(part("view"), "g", { "font-size": Math.max(width, height) / 70 });
  part("observer").replaceChildren(...scene.subjects.map((name) => new Option(`Observer ${name}`)));
  part("time").max = Math.ceil(search.end_ms ?? Math.max(...scene.paths.map((path) => path.at(-1)[2] + path.at(-1)[3])));
  part("figures").hidden = !scene.figures.length;
  part("summary").textContent = summary();
  showCurves();
  show();
}

function summary() {
  const answer = scene.detections.find((row) => "match" in row);
  if (answer) return `The answer is "${answer.outcome}", with a match of ${answer.match.toFixed(2)}.`;
  if (!scene.figures.length) return "No figure was placed in this scene.";
  return `Of ${search.observers} simulated observers, with ${scene.false_alarms.toFixed(2)} false alarms each (red). `
    + "The frame's edge does not count as cover. Only the effects of size and place are fitted to people.";
}

function showCurves() {
  const plot = part("curves");
  plot.replaceChildren();
  plot.style.display = scene.figures.length ? "" : "none";
  for (const share of [0, 0.5, 1]) {
    const [x, y] = [share * PLOT.width, (1 - share) * PLOT.height];
    draw(plot, "path", { d: `M0 ${y}H${PLOT.width}M${x} 0V${PLOT.height}` });
    draw(plot, "text", { x: -6, y: y + 4, "text-anchor": "end" }, percent(share));
    draw(plot, "text", { x, y: PLOT.height + 17, "text-anchor": "middle" }, inSeconds(share * part("time").max));
  }
  draw(plot, "text", { x: PLOT.width / 2, y: PLOT.height + 38, "text-anchor": "middle" }, "Probability of detection over time");
  scene.curves.forEach((curve, index) => {
    const points = curve.map((chance, step) => `${(step * PLOT.width) / (curve.length - 1)} ${(1 - chance) * PLOT.height}`);
    draw(plot, "path", { class: "curve", style: `stroke: ${colourOf(index)}`, d: `M${points.join("L")}` });
  });
  now = draw(plot, "path", { class: "now" });
}

function eyeAt(path, index, time) {
  const [[x, y, start, duration], next] = [path[index], path[index + 1]];
  const share = next ? Math.max((time - start - duration) / (next[2] - start - duration), 0) : 0;
  return next ? [x + share * (next[0] - x), y + share * (next[1] - y)] : [x, y];
}

function show() {
  const [time, observer] = [Number(part("time").value), part("observer").selectedIndex];
  const path = scene.paths[observer];
  const latest = path.findLastIndex((fixation) => fixation[2] <= time);
  const [x, y] = eyeAt(path, latest, time);
  const recent = path.slice(Math.max(latest - TRAIL, 0), latest + 1);
  const own = scene.detections.filter((row) => row.observer === observer);
  const hasCome = (row) => row.time_ms !== null && row.time_ms <= time + 1;
  const givingUp = own.find((row) => row.outcome === "nobody");
  const hasGivenUp = givingUp && hasCome(givingUp);
  overlay.replaceChildren();
  draw(overlay, "path", { class: "trail", d: `M${[...recent, [x, y]].map((point) => point.slice(0, 2)).join("L")}` });
  for (const [cx, cy, , duration] of recent) {
    draw(overlay, "circle", { class: "rest", cx, cy, r: 0.17 * scene.ppd * Math.sqrt(duration / 200) });
  }
  for (const row of own.filter((row) => !row.target && row !== givingUp && hasCome(row))) {
    draw(overlay, "circle", { class: row.outcome, cx: row.x, cy: row.y, r: 0.7 * scene.ppd });
  }
  const body = part("figures").tBodies[0];
  body.replaceChildren();
  scene.figures.forEach((figure, index) => {
    const row = own.find((row) => row.target === figure.target);
    const state = hasCome(row) ? inSeconds(row.time_ms) : hasGivenUp || time >= Number(part("time").max) ? "missed" : "…";
    if (figure.x !== null) {
      const r = scene.ppd * (0.5 + figure.root_area_deg);
      draw(overlay, "circle", { class: hasCome(row) ? "figure hit" : "figure", cx: figure.x, cy: figure.y, r });
      draw(overlay, "text", { x: figure.x, y: figure.y - r, dy: "-0.4em" }, figure.target);
    }
    const line = body.insertRow();
    const half = figure.median_ms === null ? `> ${inSeconds(part("time").max)}` : inSeconds(figure.median_ms);
    for (const text of [`${figure.target} ${figure.posture}`, percent(figure.visible_fraction), state, percent(figure.probability), half]) {
      line.insertCell().textContent = text;
    }
    line.cells[0].prepend(Object.assign(document.createElement("i"), { style: `background: ${colourOf(index)}` }));
    line.classList.toggle("hit", hasCome(row));
  });
  draw(overlay, "circle", { class: "eye", cx: x, cy: y, r: 0.6 * scene.ppd });
  now.setAttribute("d", `M${(time / part("time").max) * PLOT.width} 0V${PLOT.height}`);
  part("clock").textContent = hasGivenUp ? `Gave up at ${inSeconds(givingUp.time_ms)}` : inSeconds(time);
}

let request;
function advance(frame) {
  const clock = part("time");
  clock.value = Number(clock.value) + frame - (lastFrame ?? frame);
  lastFrame = frame;
  show();
  if (Number(clock.value) < Number(clock.max)) request = requestAnimationFrame(advance);
  else play(false);
}

function play(isOn) {
  cancelAnimationFrame(request);
  lastFrame = null;
  part("play").textContent = isOn ? "Pause" : "Play";
  if (isOn && Number(part("time").value) >= Number(part("time").max)) part("time").value = 0;
  if (isOn) request = requestAnimationFrame(advance);
}

function restart() {
  part("time").value = 0;
  play(true);
}

part("play").onclick = () => play(part("play").textContent === "Play");
part("time").oninput = () => { play(false); show(); };
part("observer").onchange = restart;
part("scene").onchange = () => { showScene(); restart(); };
showScene();
play(false);
// It starts when it is first scrolled into view.
const watcher = new IntersectionObserver(([seen]) => {
  if (!seen.isIntersecting) return;
  watcher.disconnect();
  if (!matchMedia("(prefers-reduced-motion)").matches && part("time").value === "0") play(true);
}, { threshold: 0.5 });
watcher.observe(part("view"));
