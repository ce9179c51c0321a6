// Every page works without this script; it saves reloads, clicks and typing.
"use strict";

const all = (selector) => document.querySelectorAll(selector);
let typed = false;
let submittedAt = -Infinity;
document.addEventListener("input", () => { typed = true; });
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (!event.defaultPrevented) submittedAt = performance.now();
});

// A reload would interrupt a form that is on its way.
const isLeaving = () => performance.now() - submittedAt < 10000;

// Lab machines are shared, so the editor's drafts leave with their author.
document.querySelector("form[action='/sign-out/']")?.addEventListener("submit", () => {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith("judge-draft/")) localStorage.removeItem(key);
  }
});

// An element with data-live is fetched again until the server leaves it out: then the work is done.
async function follow(element, delayMs) {
  await new Promise((wake) => setTimeout(wake, delayMs));
  if (isLeaving()) return follow(element, delayMs);
  try {
    const response = await fetch(element.dataset.live || location.href);
    if (response.status < 500) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.getElementById(element.id);
      if (!fresh) return isLeaving() ? follow(element, delayMs) : finish(element);
      // A screen reader would read out an unchanged text again.
      if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
    }
  } catch {
    // The site is restarting or the network is away, so ask again.
  }
  return follow(element, Math.min(delayMs * 1.15, document.hidden ? 15000 : 4000));
}

function finish(element) {
  if (!typed) return location.reload();
  const link = Object.assign(document.createElement("a"), {
    href: location.pathname + location.search,
    textContent: document.body.dataset.finished,
  });
  element.classList.remove("busy");
  return element.replaceChildren(link);
}

for (const element of all("[data-live]")) follow(element, 150);

document.addEventListener("keydown", (event) => {
  const field = event.target.closest("input:not([type=checkbox]), textarea, select");
  if (field && event.key === "Escape") field.blur();
  if (field?.form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form.requestSubmit();
  }
  if (field || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...all("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  const holder = target.closest("details, form");
  if (target.matches("summary")) holder.open = true;
  const entry = !target.matches("a") && holder?.querySelector("input:not([type=hidden]), textarea");
  if (entry) entry.focus();
  else target.click();
});

const commenting = document.getElementById("commenting");
if (commenting) {
  document.getElementById("source").addEventListener("click", (event) => {
    const number = event.target.closest("a[data-line]");
    if (!number) return;
    event.preventDefault();
    const fields = commenting.querySelector("form").elements;
    fields.file.value = number.closest("[data-file]").dataset.file;
    fields.line.value = number.dataset.line;
    number.parentElement.after(commenting);
    commenting.open = true;
    fields.text.focus();
  });
}

for (const button of all("[data-copy]")) {
  const field = document.getElementById(button.dataset.copy);
  field.addEventListener("focus", () => field.select());
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = document.body.dataset.copied;
  });
}

for (const button of all("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

for (const select of all("[data-guess-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!select.value && [...select.options].some((each) => each.value === zone)) select.value = zone;
}

// Answers to a course system, in whose frame or window this page is.
document.querySelector("[data-send-at-once]")?.submit();
if (document.querySelector("[data-registered]")) {
  (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}

document.querySelector("[aria-invalid=true]")?.focus();

const menu = document.querySelector(".menu");
document.addEventListener("click", (event) => menu?.contains(event.target) || menu?.removeAttribute("open"));
menu?.addEventListener("keydown", (event) => event.key === "Escape" && menu.removeAttribute("open"));
