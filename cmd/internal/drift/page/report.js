"use strict";
// The class hides every finding until it is picked, so that a long report is never laid out whole.
const root = document.documentElement;
root.classList.add("scripts");

document.addEventListener("DOMContentLoaded", () => {
  const pageSize = 200;
  const byId = (id) => document.getElementById(id);
  const findings = Array.from(document.querySelectorAll("article"), (node) => ({
    node, ...node.dataset, text: node.textContent.toLowerCase(),
  }));
  let limit = pageSize;

  function show() {
    const statuses = Array.from(document.querySelectorAll("#counts input:checked"), (box) => box.value);
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const chosen = ["severity", "zone", "type", "since"].filter((name) => byId(name).value);
    let matched = 0;
    for (const finding of findings) {
      const matches = statuses.includes(finding.status) &&
        chosen.every((name) => finding[name] === byId(name).value) &&
        words.every((word) => finding.text.includes(word));
      finding.node.classList.toggle("shown", matches && ++matched <= limit);
    }
    byId("shown").textContent = `Showing ${Math.min(matched, limit)} of ${matched}`;
    byId("more").hidden = matched <= limit;
  }

  document.addEventListener("input", () => {
    limit = pageSize;
    show();
  });
  byId("more").addEventListener("click", () => {
    limit += pageSize;
    show();
  });
  byId("theme").addEventListener("click", () => {
    const dark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = dark ? "light" : "dark";
  });
  show();
});
