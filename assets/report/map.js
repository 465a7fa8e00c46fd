// The scene with its layers, and what the pointer finds in it.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const pixelbank = await loadPixelbank(data);
const bestPlaces = data.best.map((row) => pixelbank.placements[row]);
const plan = makePlan(data.plan, bestPlaces);
const { width, height } = byId("heat");
const MOST_ROWS = 200;
let layer = null;
let held = false;

async function shadesOf(name) {
  const picture = Object.assign(new Image(), { src: data.layers[name].picture });
  await picture.decode();
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, width, height).data;
}

const chosenLayer = () => document.querySelector("[name=layer]:checked").value;

async function showLayer() {
  const name = chosenLayer();
  const shades = name ? await shadesOf(name) : null;
  if (name !== chosenLayer()) return;
  layer = name ? { name, shades, ...data.layers[name] } : null;
  const coloured = new ImageData(width, height);
  if (layer) {
    const palette = new Uint32Array(Uint8Array.from(data.palette.flat()).buffer);
    const pixels = new Uint32Array(coloured.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = palette[shades[4 * i]];
    byId("meaning").textContent = layer.meaning;
    byId("top").textContent = Number(layer.top.toFixed(2));
  }
  byId("heat").getContext("2d").putImageData(coloured, 0, 0);
  byId("legend").style.visibility = layer ? "visible" : "hidden";
  byId("stack").classList.toggle("bare", !layer);
  showOpacity();
  document.body.dataset.layer = name;
}

function showOpacity() {
  const opacity = Number(byId("opacity").value);
  byId("heat").style.opacity = opacity;
  // The scene's own colours would be read as the palette's.
  byId("scene").style.filter = layer ? `grayscale(${opacity})` : "";
}

function outline(placement) {
  const context = byId("outline").getContext("2d");
  context.clearRect(0, 0, width, height);
  if (!placement) return;
  const { left, top, right, bottom } = placement;
  const mask = new ImageData(right - left, bottom - top);
  for (let row = top, i = 0; row < bottom; row++) {
    for (let column = left; column < right; column++, i += 4) {
      if (pixelbank.shows(placement, row, column)) mask.data.set([25, 227, 255, 190], i);
    }
  }
  context.putImageData(mask, left, top);
  const margin = width / 200;
  Object.assign(context, { strokeStyle: "rgb(25 227 255)", lineWidth: width / 800 });
  context.strokeRect(left - margin, top - margin, mask.width + 2 * margin, mask.height + 2 * margin);
}

function single(placement) {
  outline(placement);
  plan.mark([placement]);
  plan.showStoreyAt(placement.z);
}

function position(element, row, column) {
  Object.assign(element.style, { left: `${(100 * column) / width}%`, top: `${(100 * row) / height}%` });
}

function inspect(event) {
  const box = byId("stack").getBoundingClientRect();
  const pixel = (share, size) => Math.min(Math.max(Math.floor(share * size), 0), size - 1);
  const row = pixel((event.clientY - box.top) / box.height, height);
  const column = pixel((event.clientX - box.left) / box.width, width);
  const entries = pixelbank.at(row, column);
  const value = layer ? `${layer.name} ${((layer.shades[4 * (row * width + column)] / 255) * layer.top).toFixed(2)}, ` : "";
  const count = `${entries.length || "no"} ${entries.length === 1 ? "entry" : "entries"}`;
  const more = entries.length > MOST_ROWS ? `, the nearest ${MOST_ROWS} listed` : "";
  byId("pixel").textContent = `Row ${row}, column ${column}: ${value}${count}${more}.`;
  position(byId("pin"), row + 0.5, column + 0.5);

  const mostHidden = entries.reduce((a, b) => (b.visible_fraction <= a.visible_fraction ? b : a), entries[0]);
  const body = document.querySelector("#entries tbody");
  body.replaceChildren();
  for (const entry of entries.slice(0, MOST_ROWS)) {
    const line = body.insertRow();
    const cells = [
      `${entry.depth.toFixed(1)} m`,
      `${(100 * entry.visible_fraction).toFixed(1)}%`,
      entry.contrast.toFixed(2),
      [entry.x, entry.y, entry.z].map((metres) => Number(metres.toFixed(2))).join(", "),
    ];
    for (const text of cells) line.insertCell().textContent = text;
    line.classList.toggle("outlined", entry === mostHidden);
    line.onpointerenter = () => single(entry);
  }
  byId("entries").hidden = !entries.length;
  outline(mostHidden);
  plan.mark(entries);
}

for (const ramp of document.querySelectorAll(".ramp")) {
  ramp.style.background = `linear-gradient(to right, ${data.palette.filter((_, i) => i % 15 === 0).map((rgba) => `rgb(${rgba.slice(0, 3)})`)})`;
}
document.querySelectorAll("#places li").forEach((card, index) => {
  const place = bestPlaces[index];
  card.onpointerenter = card.onfocus = () => single(place);
  const badge = byId("stack").appendChild(card.querySelector(".badge").cloneNode(true));
  position(badge, Math.max(place.top, height / 30), (place.left + place.right) / 2);
});
byId("layers").onchange = showLayer;
byId("opacity").oninput = showOpacity;
byId("stack").onpointermove = (event) => held || inspect(event);
byId("stack").onpointerleave = () => held || outline(null);
byId("stack").onclick = (event) => {
  held = !held;
  byId("pin").hidden = !held;
  inspect(event);
};
await showLayer();
