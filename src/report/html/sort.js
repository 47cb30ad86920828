// Sorts a table by the column whose heading is chosen: by data-value if a cell has one, else by its text.
const words = new Intl.Collator("en", { numeric: true });

// A number of any size, as sign · mantissa · 10^exponent with the mantissa in [0.1, 1). Counts of
// models are far beyond the range of a double. Text that is no number gives null.
function magnitude(text) {
  if (/^[-+]?inf(inity)?$/i.test(text)) {
    return { sign: text.startsWith("-") ? -1 : 1, exponent: Number.MAX_VALUE, mantissa: 1 };
  }
  const parts = /^([-+]?)(\d+)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(text);
  if (!parts) return null;
  const [, sign, whole, fraction, exponent] = parts;
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return { sign: 0, exponent: 0, mantissa: 0 };
  return {
    sign: sign === "-" ? -1 : 1,
    exponent: Number(exponent ?? 0) + digits.length - fraction.length,
    mantissa: Number(`0.${digits}`),
  };
}

function compareNumbers(a, b) {
  return a.sign - b.sign || a.sign * (a.exponent - b.exponent || a.mantissa - b.mantissa);
}

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");

  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const text = (cell?.dataset.value ?? cell?.textContent ?? "").trim();
    return { row, text, number: magnitude(text) };
  });
  keyed.sort((a, b) => {
    if (a.number && b.number) return direction * compareNumbers(a.number, b.number);
    // Numbers come before words in either direction.
    if (a.number || b.number) return a.number ? -1 : 1;
    return direction * words.compare(a.text, b.text);
  });
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

for (const heading of document.querySelectorAll("table.sortable thead th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}
