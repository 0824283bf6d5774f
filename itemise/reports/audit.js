const [words, severity, code, count] = document.getElementById("filters").elements;
const rows = [...document.querySelectorAll("tbody tr")];

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !(
      [row.dataset.severity, ""].includes(severity.value) &&
      [row.dataset.code, ""].includes(code.value) &&
      wanted.every((word) => text.includes(word))
    );
  }
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} findings`;
}

words.form.addEventListener("input", filter);
words.form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("map").addEventListener("click", (event) => {
  const path = event.target.closest(".file")?.dataset.path ?? "";
  words.value = words.value === path ? "" : path;
  filter();
});
filter();
