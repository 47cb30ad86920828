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
