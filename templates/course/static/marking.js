// The marking page works without this script; it adds the keys and the running total.
"use strict";

(() => {
  const form = document.getElementById("mark");
  const frame = document.querySelector(".paper iframe");
  const amount = (name) => Number(form.elements[name]?.value) || 0;
  let unsaved = "unsaved" in form.dataset;

  function showTotal() {
    let total = amount("score");
    if (!form.elements.score) {
      total = Number(form.dataset.start) + amount("extra_points") + amount("new_points");
      for (const line of form.querySelectorAll("[data-points]:checked")) total += Number(line.dataset.points);
      total = Math.min(Math.max(0, total), Number(form.dataset.most));
    } else if (!form.elements.score.value) return;
    document.querySelector("#total b").textContent = Math.round(total * 100) / 100;
  }

  showTotal();
  form.addEventListener("input", () => { unsaved = true; showTotal(); });
  form.addEventListener("submit", () => { unsaved = false; });
  window.addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });

  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    // With no rubric, a digit begins the points: it lands in the field that now has the focus.
    if (form.elements.score && /^\d$/.test(event.key)) return form.elements.score.select();
    const target = [...form.querySelectorAll("[data-press]")].find((each) => each.dataset.press === event.key);
    if (!target) return;
    event.preventDefault();
    const field = target.querySelector("input, textarea");
    if (field) field.focus();
    else target.click();
  });

  // A click in the document takes the keys with it. They come back with the pointer.
  window.addEventListener("blur", () => document.body.classList.add("keys-away"));
  window.addEventListener("focus", () => document.body.classList.remove("keys-away"));
  document.addEventListener("pointerover", (event) => {
    if (frame && document.activeElement === frame && !event.target.closest(".paper")) {
      frame.blur();
      window.focus();
    }
  });
})();
