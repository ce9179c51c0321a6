// Plays each replay of a report on the picture that the page already holds.
// The kind's own replay.js, loaded before this one, draws each step.
(() => {
  "use strict";

  const PLAY_MS = 650;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const say = (wording, values) => wording.replace(/\{(\w+)\}/g, (_, name) => values[name]);

  function ring(role, outline) {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("class", `ring ${role}`);
    path.setAttribute("d", outline);
    return path;
  }

  // The state at every position, 0 being before the first try.
  function frames(data) {
    const read = (masks) => masks.split(" ").map((mask) => BigInt(`0x${mask}`));
    const everything = read(data.start);
    const result = [{ path: [], left: everything, conflicts: [], broken: [], undone: [] }];
    let stack = [];
    for (const [variable, value, depth, masks, conflicts, broken, line, name] of data.steps) {
      const step = { variable, value, name, left: read(masks) };
      const below = stack.slice(0, depth);
      // A choice is judged by what was left before it, so that is what a violation shows.
      const before = broken.length > 0 && conflicts.length === 0;
      result.push({
        step, conflicts, broken, line, before,
        undone: stack.slice(depth),
        path: before ? below : [...below, step],
        left: before ? below.at(-1)?.left ?? everything : step.left,
      });
      stack = [...below, step];
    }
    return result.map((frame) => withQueries(frame, data.givens));
  }

  // What a kind's view may ask of the state at one position.
  function withQueries(frame, givens) {
    const value = (variable) => frame.path.find((step) => step.variable === variable)?.value ?? givens[variable];
    return Object.assign(frame, {
      value,
      has: (variable, one) => (frame.left[variable] >> BigInt(one) & 1n) === 1n,
      size: (variable) => frame.left[variable].toString(2).replaceAll("0", "").length,
      role(variable) {
        if (frame.step?.variable === variable) return "tried";
        if (frame.conflicts.includes(variable)) return "clash";
        return value(variable) === undefined && frame.left[variable] === 0n ? "empty" : "";
      },
    });
  }

  // What happened at a step, as pairs of a CSS class and a sentence.
  function narrate(frame, data, variables) {
    const { words } = data;
    if (!frame.step) return [["", words.start]];
    const list = (items) => new Intl.ListFormat(data.locale).format(items);
    const named = (some) => ({ names: list(some.map((variable) => data.variables[variable])) });
    const { undone, conflicts, broken, line, step } = frame;
    const lines = [];
    if (undone.length) {
      const tries = list(undone.map((each) => each.name).reverse());
      lines.push(["muted", say(undone.length > 3 ? words.undoes_many : words.undoes, { tries, number: undone.length })]);
    }
    lines.push(["message", say(line ? words.tries_at : words.tries, { name: step.name, line })]);
    const empty = variables.filter((variable) => frame.role(variable) === "empty");
    if (conflicts.length) lines.push(["", say(words.clashes, named(conflicts))]);
    else if (empty.length) lines.push(["", say(words.emptied, { ...named(empty), value: data.noun })]);
    if (broken.length) {
      const rules = list(broken.map((rule) => data.rules[rule]));
      lines.push(["notice bad", say(frame.before ? words.breaks_before : words.breaks, { rules })]);
    }
    return lines;
  }

  function paragraph([className, textContent]) {
    return Object.assign(document.createElement("p"), { className, textContent });
  }

  function setUp(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    const svg = root.querySelector("figure svg");
    const view = globalThis.replayViews[svg.dataset.view](svg, data);
    const states = frames(data);
    const last = states.length - 1;
    const variables = [...data.variables.keys()];
    const slider = root.querySelector("input");
    const status = root.querySelector(".status");
    const button = (action) => root.querySelector(`[data-act="${action}"]`);
    let position = 0;
    let timer = null;

    function show(wanted) {
      position = Math.max(0, Math.min(last, wanted));
      const frame = states[position];
      const lines = narrate(frame, data, variables);
      view.draw(frame);
      svg.querySelector(".rings").replaceChildren(...variables
        .filter((variable) => frame.role(variable))
        .map((variable) => ring(frame.role(variable), view.outline(variable))));
      status.replaceChildren(...[["eyebrow", say(data.words.position, { step: position, last })], ...lines].map(paragraph));
      slider.value = position;
      root.querySelector(".now").setAttribute("d", position ? `M${position - 0.5} 0v-999` : "");
      // Not `disabled`, which would drop the keyboard's focus.
      button("back").ariaDisabled = String(position === 0);
      button("next").ariaDisabled = String(position === last);
    }

    function setPlaying(playing) {
      clearInterval(timer);
      timer = playing ? setInterval(advance, PLAY_MS) : null;
      button("play").textContent = playing ? data.words.pause : data.words.play;
      status.ariaLive = playing ? "off" : "polite";
    }

    function advance() {
      show(position + 1);
      if (position === last || states[position].broken.length) setPlaying(false);
    }

    function go(wanted) {
      setPlaying(false);
      show(wanted);
    }

    function seek(matches) {
      const found = states.findIndex((frame, index) => frame.broken.length && matches(frame, index));
      if (found > 0) go(found);
    }

    const actions = {
      back: () => go(position - 1),
      next: () => go(position + 1),
      start: () => go(0),
      end: () => go(last),
      violation: () => seek(() => true),
      another: () => seek((_, index) => index > position),
      play() {
        if (position === last) show(0);
        setPlaying(timer === null);
      },
    };
    const keys = {
      arrowleft: "back", arrowright: "next", home: "start", end: "end",
      v: "violation", n: "another", p: "play",
    };

    slider.addEventListener("input", () => go(slider.valueAsNumber));
    root.addEventListener("toggle", () => setPlaying(false));
    root.addEventListener("click", (event) => actions[event.target.dataset.act]?.());
    root.addEventListener("keydown", (event) => {
      const action = actions[keys[event.key.toLowerCase()]];
      if (!action || !root.open || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation(); // The page around the report may have keys of its own.
      action();
    });
    for (const link of all(root.closest(".report"), `a[href="#${root.id}"][data-rule]`)) {
      link.hidden = false;
      link.addEventListener("click", (event) => {
        event.preventDefault();
        for (let fold = root; fold; fold = fold.parentElement.closest("details")) fold.open = true;
        seek((frame) => frame.broken.includes(link.dataset.rule));
        root.scrollIntoView();
        slider.focus({ preventScroll: true });
      });
    }
    show(0);
    root.hidden = false;
  }

  all(document, ".report .replay").forEach(setUp);
  for (const note of all(document, ".report .needs-script")) note.hidden = true;
})();
