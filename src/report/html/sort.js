// Sorts a table by the column whose heading is chosen: by data-value if a cell has one, else by its text.
const words = new Intl.Collator("en", { numeric: true });
for (const heading of document.querySelectorAll("table.sortable thead th")) {
  const sort = () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const keyed = [...body.rows].map((row) => {
      const cell = row.cells[heading.cellIndex];
      const text = (cell?.dataset.value ?? cell?.textContent ?? "").trim();
      return { row, text, number: text === "" ? NaN : Number(text) };
    });
    keyed.sort((a, b) => isNaN(a.number) - isNaN(b.number)
      || sign * (isNaN(a.number) ? words.compare(a.text, b.text) : a.number - b.number));
    body.replaceChildren();
    for (const { row } of keyed) body.append(row);
  };
  heading.tabIndex = 0;
  heading.addEventListener("click", sort);
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sort());
}
