// Turns the editor's plain form into CodeMirror, keeps a draft, and shows feedback in place.
(() => {
  "use strict";

  const byId = (id) => document.getElementById(id);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const form = byId("editor");
  const words = form.dataset;
  const DRAFT = `judge-draft/${form.dataset.draft}`;
  const MODES = { py: "python", go: "go", java: "text/x-java" };
  for (const suffix of ["cpp", "cc", "cxx", "h", "hpp"]) MODES[suffix] = "text/x-c++src";

  // The files

  const served = [...form.querySelectorAll("[name=name]")].map((field) => [
    field.value,
    field.parentElement.querySelector("textarea").value,
  ]);
  // After a refusal the page holds what was just sent, which is the newest there is.
  const draft = byId("refusal").hidden ? readDraft() : null;
  const restored = Boolean(draft) && !isServed(draft);
  const docs = new Map(
    (restored ? draft : served).map(([name, text]) => [
      name,
      CodeMirror.Doc(text, MODES[name.split(".").pop().toLowerCase()] ?? "text/plain"),
    ]),
  );
  const contents = () => [...docs].map(([name, doc]) => [name, doc.getValue()]);

  const tabs = make("div", { className: "file-tabs" });
  byId("files").replaceChildren(tabs);
  const editor = CodeMirror(byId("files"), {
    theme: "judge",
    lineNumbers: true,
    lineWrapping: true,
    indentUnit: 4,
    matchBrackets: true,
    extraKeys: {
      Tab: (cm) => cm.execCommand(cm.somethingSelected() ? "indentMore" : tabCommand(cm)),
      "Shift-Tab": "indentLess",
      Esc: () => (form.querySelector(".row button") ?? form.querySelector("#starts a")).focus(),
      "Ctrl-Enter": tryIt,
      "Cmd-Enter": tryIt,
      "Ctrl-/": "toggleComment",
      "Cmd-/": "toggleComment",
    },
  });
  editor.getInputField().setAttribute("aria-describedby", "keys");
  editor.getScrollerElement().tabIndex = 0;
  byId("keys").hidden = false;

  function tabCommand(cm) {
    return cm.getOption("indentWithTabs") ? "insertTab" : "insertSoftTab";
  }

  function open(name) {
    const doc = docs.get(name);
    if (editor.getDoc() !== doc) editor.swapDoc(doc);
    // Python refuses a file that mixes tabs and spaces.
    editor.setOption("indentWithTabs", /^\t/m.test(doc.getValue()));
    editor.setOption("screenReaderLabel", name);
    for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.textContent === name);
  }

  for (const name of docs.keys()) {
    tabs.append(make("button", { type: "button", textContent: name, onclick: () => open(name) }));
  }
  open(docs.keys().next().value);

  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, text] of contents()) {
      formData.append("name", name);
      formData.append("text", text);
    }
  });

  // The draft

  function isServed(files) {
    const sorted = (pairs) => JSON.stringify([...pairs].sort());
    return sorted(files) === sorted(served);
  }

  function readDraft() {
    try {
      const files = JSON.parse(localStorage.getItem(DRAFT));
      const isFile = ([name, text]) => typeof name === "string" && typeof text === "string";
      return files.length && files.every(isFile) ? files : null;
    } catch {
      return null;
    }
  }

  function store(action) {
    try {
      action(localStorage);
      return true;
    } catch {
      return false;
    }
  }

  const dropDraft = () => store((storage) => storage.removeItem(DRAFT));
  let unsaved = false;
  editor.on("changes", () => {
    unsaved = !store((storage) => storage.setItem(DRAFT, JSON.stringify(contents())));
    byId("draft").textContent = unsaved ? words.unsaved : words.saved;
  });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  if (restored) byId("outcome").textContent = words.restored;
  // Once it is handed in, a draft would only hide a later attempt from elsewhere.
  else if (draft && !location.search) dropDraft();

  byId("starts").addEventListener("click", (event) => {
    if (!event.target.closest("a")) return;
    if (!isServed(contents()) && !confirm(words.replace)) return event.preventDefault();
    unsaved = false;
    return dropDraft();
  });

  // The report's lines

  let undoMarks = [];
  let lineAt = () => null;

  // A handle follows its line, so a mark lands rightly though the student has typed on meanwhile.
  function rememberLines() {
    const lines = new Map();
    for (const [name, doc] of docs) {
      const handles = [];
      doc.eachLine((handle) => void handles.push(handle));
      lines.set(name, handles);
    }
    return (name, number) => {
      const handle = lines.get(name)?.[number - 1];
      return handle && docs.get(name).getLineNumber(handle) !== null ? handle : null;
    };
  }

  const marks = () => JSON.parse(byId("feedback").dataset.marks ?? '{"notes": [], "anchors": {}}');

  function markLines() {
    for (const undo of undoMarks) undo();
    undoMarks = [];
    const notes = marks().notes.filter(({ file, line }) => lineAt(file, line));
    for (const { file, line, tone, text } of notes) {
      const [doc, handle] = [docs.get(file), lineAt(file, line)];
      const note = make("div", { className: `line-note line-${tone}`, textContent: text });
      const widget = doc.addLineWidget(handle, note);
      doc.addLineClass(handle, "background", `line-${tone}`);
      undoMarks.push(() => {
        widget.clear();
        doc.removeLineClass(handle, "background");
      });
    }
    if (notes.length) reveal(notes[0].file, notes[0].line);
  }

  function reveal(file, number) {
    const handle = lineAt(file, number);
    if (!handle) return null;
    open(file);
    const place = { line: editor.getLineNumber(handle), ch: Math.max(0, handle.text.search(/\S/)) };
    editor.scrollIntoView(place, 120);
    return place;
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("#feedback a[href^='#']");
    const [, anchor, number] = link?.hash.match(/^#(.+-L)(\d+)$/) ?? [];
    const place = anchor && reveal(marks().anchors[anchor], Number(number));
    if (!place) return;
    event.preventDefault();
    editor.setCursor(place);
    editor.getWrapperElement().scrollIntoView({ block: "nearest" });
    editor.focus();
  });

  // Trying

  let sending = false;
  let newest = 0;

  async function ask(address, options) {
    const response = await fetch(address, options);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  function refuse(...nodes) {
    byId("refusal").replaceChildren(...nodes);
    byId("refusal").hidden = false;
    byId("refusal").scrollIntoView({ block: "nearest" });
    byId("outcome").textContent = "";
  }

  async function tryIt() {
    if (sending || !byId("try")) return;
    sending = true;
    byId("refusal").hidden = true;
    byId("outcome").textContent = words.trying;
    const lines = rememberLines();
    const body = new URLSearchParams([...new FormData(form), ["in_place", "1"]]);
    const page = await ask(form.action, { method: "POST", body }).catch(() => null);
    sending = false;
    const refusal = page?.querySelector("#refusal:not([hidden])");
    if (refusal) refuse(...refusal.childNodes);
    else if (page?.getElementById("feedback")) follow(page.getElementById("feedback"), lines);
    else refuse(words.offline);
  }

  async function follow(first, lines) {
    const turn = ++newest;
    const started = Date.now();
    let pane = first;
    while (pane.dataset.follow) {
      // The page keeps its height, and a screen reader does not hear the same text again.
      const waiting = pane.querySelector("#progress");
      const shown = byId("progress");
      if (!shown) byId("feedback").prepend(waiting.cloneNode(true));
      else if (shown.innerHTML !== waiting.innerHTML) shown.replaceWith(waiting.cloneNode(true));
      byId("feedback").classList.add("stale");
      // Often while the report may come at any moment, and seldom in a long queue.
      const pauseMs = Math.max(100, (Date.now() - started) / 20, 300 * (waiting.dataset.place - 1));
      await new Promise((wake) => setTimeout(wake, Math.min(pauseMs, 4000)));
      const response = await fetch(pane.dataset.follow).catch(() => null);
      const text = response?.status < 500 ? await response.text().catch(() => null) : null;
      if (turn !== newest) return;
      if (text === null) continue; // The site is restarting, or the network is away.
      pane = new DOMParser().parseFromString(text, "text/html").getElementById("feedback");
      if (!pane) {
        byId("progress").remove();
        refuse(words.offline);
        return;
      }
    }
    show(pane, lines);
  }

  function show(pane, lines) {
    byId("feedback").replaceWith(pane);
    // The report's script sets up whatever report the page holds when it runs.
    const script = make("script", { src: form.dataset.reportScript, onload: () => script.remove() });
    document.head.append(script);
    lineAt = lines;
    markLines();
    const summary = pane.querySelector("[data-summary]").textContent;
    byId("outcome").replaceChildren(make("a", { href: "#feedback", textContent: summary }));
  }

  form.addEventListener("submit", (event) => {
    if (event.submitter?.name !== "hand_in") {
      event.preventDefault();
      tryIt();
    } else if (event.submitter.dataset.question && !confirm(event.submitter.dataset.question)) {
      event.preventDefault();
    } else {
      unsaved = false;
    }
  });

  // The report that came with the page is of the served files, and not of a draft.
  if (!restored) lineAt = rememberLines();
  if (byId("feedback").dataset.follow) follow(byId("feedback"), lineAt);
  else markLines();
})();
