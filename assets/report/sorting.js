// Clicking a heading of a sortable table sorts by that column, and clicking again reverses it.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const rows = [...table.tBodies[0].rows].map(row => [row.cells[column].textContent, row]);
    rows.sort(([a], [b]) => sign * (column ? Number(a) - Number(b) : byText(a, b)));
    table.tBodies[0].append(...rows.map(([, row]) => row));
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
  }));
}
