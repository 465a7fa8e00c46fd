// Only one page of rows is in the document at a time, which keeps thousands of views quick.
const { columns, rows, conditions, opens } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const MEANINGS = {
  visible: "Waypoints at which a figure would show",
  partly_hidden: "Those at which less than half of it would",
  hidden: "Waypoints in the frame at which none of it would",
  found: "The share of the placed figures that an observer found",
  found_ms: "The median time of those finds",
  false_alarms: "For each observer",
};
const [STATUS, NOTES] = ["status", "notes"].map(name => columns.indexOf(name));
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const isText = columns.map((_, column) => rows.some(row => typeof row[column] === "string"));
const isWhole = columns.map((name, column) => name.endsWith("_ms") || rows.every(row => Number.isInteger(row[column] ?? 0)));
const listed = [...columns.keys()].filter(column => column !== (conditions.length ? 0 : -1) && rows.some(row => row[column]) && (column !== STATUS || rows.some(row => row[STATUS] !== "done")));
const [table, filter, back, on, count] = ["views", "filter", "back", "on", "shown"].map(id => document.getElementById(id));
let shown = rows, first = 0;

const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const title = column => columns[column] === "base" ? "view" : columns[column].replaceAll("_", " ");
const spelt = (value, column) => typeof value !== "number" ? value ?? "" : isWhole[column] ? Math.round(value).toLocaleString("en") : value.toFixed(3);
const look = column => isText[column] ? `text ${columns[column]}` : "";

function draw() {
  const body = document.createElement("tbody");
  for (const row of shown.slice(first, first + PAGE)) {
    const line = add(body, "tr", { className: row[STATUS] }), picture = add(line, "td");
    if (row[STATUS] === "done") {
      const folder = encodeURIComponent(row[0]), src = `${folder}/thumbnail.jpg`;
      add(add(picture, "a", { href: opens ? `${folder}/${opens}` : src }), "img", { alt: row[0], src });
    }
    for (const column of listed) add(line, "td", { textContent: spelt(row[column], column), className: look(column) });
  }
  table.tBodies[0].replaceWith(body);
  const last = Math.min(first + PAGE, shown.length);
  count.value = shown.length ? `${(first + 1).toLocaleString("en")} to ${last.toLocaleString("en")} of ${shown.length.toLocaleString("en")}` : "No view matches";
  back.disabled = first === 0;
  on.disabled = last === shown.length;
}

function select() {
  const words = filter.value.toLowerCase().split(/\s+/);
  shown = rows.filter(row => words.every(word => `${row[0]} ${row[STATUS]} ${row[NOTES] ?? ""}`.toLowerCase().includes(word)));
  first = 0;
  draw();
}

function sortBy(column, heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  rows.sort(({ [column]: a }, { [column]: b }) => (a === null) - (b === null) || sign * (isText[column] ? byText(a, b) : a - b));
  select();
}

function drawMeans() {
  const means = document.querySelector("#means table"), measures = listed.filter(column => column > STATUS && !isText[column]);
  const headings = add(add(means, "thead"), "tr"), body = add(means, "tbody");
  for (const textContent of ["", "views", ...measures.map(title)]) add(headings, "th", { textContent });
  for (const name of conditions) {
    const groups = new Map();
    for (const row of rows.filter(row => row[STATUS] === "done")) {
      const value = row[columns.indexOf(name)];
      (groups.get(value) ?? groups.set(value, []).get(value)).push(row);
    }
    for (const [value, group] of groups) {
      const line = add(body, "tr");
      add(line, "th", { textContent: `${name} ${value}` });
      add(line, "td", { textContent: group.length.toLocaleString("en") });
      for (const column of measures) {
        const values = group.map(row => row[column]).filter(each => each !== null);
        add(line, "td", { textContent: values.length ? spelt(values.reduce((a, b) => a + b) / values.length, column) : "" });
      }
    }
  }
  document.getElementById("means").hidden = !body.rows.length;
}

add(table.tHead.rows[0], "th");
for (const column of listed) {
  const heading = add(table.tHead.rows[0], "th", { className: look(column), title: MEANINGS[columns[column]] ?? "" });
  add(heading, "button", { textContent: title(column), onclick: () => sortBy(column, heading) });
}
filter.oninput = select;
back.onclick = () => { first -= PAGE; draw(); };
on.onclick = () => { first += PAGE; draw(); };
drawMeans();
select();
