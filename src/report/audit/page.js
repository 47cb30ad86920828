// Shows the findings that have a chosen severity and hold the words that were typed.
const filter = document.querySelector(".filter");
filter?.addEventListener("input", () => {
  const wanted = filter.querySelector("[type=search]").value.trim().toLowerCase();
  const groups = [...document.querySelectorAll(".group")];
  filter.querySelectorAll("[type=checkbox]").forEach((box, place) => {
    const findings = [...groups[place].querySelectorAll(".finding")];
    for (const finding of findings) {
      finding.hidden = !box.checked || !finding.textContent.toLowerCase().includes(wanted);
    }
    groups[place].hidden = findings.every((finding) => finding.hidden);
  });
  document.querySelector(".no-match").hidden = groups.some((group) => !group.hidden);
});

// A formula cannot wrap, so each learns its width in ems, by which the print layout shrinks it to fit.
const formulas = [...document.querySelectorAll(".claim math")];
const ems = formulas.map((math) => math.getBoundingClientRect().width / parseFloat(getComputedStyle(math).fontSize));
formulas.forEach((math, place) => math.style.setProperty("--ems", ems[place]));
