// The plan: a picture for each storey, with a grid in metres, the view's cone and marks over it.

function makePlan(plan, bestPlaces) {
  const svg = document.getElementById("plan");
  const [spanX, spanY] = [0, 1].map((axis) => plan.high[axis] - plan.low[axis]);
  const scale = 1000 / Math.max(spanX, spanY);
  const [width, height] = [spanX * scale, spanY * scale];
  const across = (x) => (x - plan.low[0]) * scale;
  const down = (y) => (plan.high[1] - y) * scale;
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);

  function add(parent, tag, attributes, text = "") {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  }

  const sheet = add(svg, "svg", { width, height });
  const picture = add(sheet, "image", { width, height, preserveAspectRatio: "none" });
  const rough = Math.max(spanX, spanY) / 7;
  const spacing = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  for (let x = Math.ceil(plan.low[0] / spacing) * spacing; x < plan.high[0]; x += spacing) {
    add(sheet, "path", { class: "grid", d: `M${across(x)} 0V${height}` });
    add(sheet, "text", { x: across(x) + 5, y: height - 8 }, x);
  }
  for (let y = Math.ceil(plan.low[1] / spacing) * spacing; y < plan.high[1]; y += spacing) {
    add(sheet, "path", { class: "grid", d: `M0 ${down(y)}H${width}` });
    if (down(y) < height - 30) add(sheet, "text", { x: 6, y: down(y) - 6 }, y);
  }
  add(sheet, "polygon", { class: "cone", points: plan.cone.map(([x, y]) => [across(x), down(y)]).join(" ") });
  add(sheet, "circle", { class: "eye", cx: across(plan.eye[0]), cy: down(plan.eye[1]), r: 12 });
  const ranks = add(sheet, "g", {});
  const marks = add(sheet, "g", {});

  const choices = document.getElementById("storeys");
  choices.hidden = plan.storeys.length < 2;
  const buttons = plan.storeys.map((storey) => {
    const button = Object.assign(document.createElement("input"), { type: "radio", name: "storey" });
    const label = choices.appendChild(document.createElement("label"));
    label.append(button, Object.assign(document.createElement("span"), { textContent: storey.label }));
    button.onchange = () => showStoreyAt(storey.low);
    return button;
  });

  const storeyAt = (z) => Math.max(plan.storeys.findLastIndex((storey) => storey.low <= z), 0);

  function showStoreyAt(z) {
    if (!plan.storeys.length) return;
    const shown = storeyAt(z);
    buttons[shown].checked = true;
    picture.setAttribute("href", plan.storeys[shown].picture);
    ranks.replaceChildren();
    bestPlaces.forEach((place, index) => {
      const group = add(ranks, "g", { opacity: storeyAt(place.z) === shown ? 1 : 0.45 });
      add(group, "circle", { class: "place", cx: across(place.x), cy: down(place.y), r: 18 });
      add(group, "text", { class: "rank", x: across(place.x), y: down(place.y) }, index + 1);
    });
  }

  function mark(placements) {
    marks.replaceChildren();
    const r = placements.length === 1 ? 14 : 7;
    for (const { x, y } of placements) add(marks, "circle", { class: "found", cx: across(x), cy: down(y), r });
  }

  svg.onpointermove = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const [worldX, worldY] = [plan.low[0] + x / scale, plan.high[1] - y / scale];
    document.getElementById("plan-point").textContent = `x ${worldX.toFixed(1)} m, y ${worldY.toFixed(1)} m`;
  };

  showStoreyAt(plan.eye[2] - 1);
  return { mark, showStoreyAt };
}
