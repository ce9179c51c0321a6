// Plays each replay of a report on the picture that the page already holds.
(() => {
  "use strict";

  const PLAY_MS = 650;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const list = (items) => new Intl.ListFormat("en-GB").format(items);

  function ring(role, outline) {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("class", `ring ${role}`);
    path.setAttribute("d", outline);
    return path;
  }

  // The state at every position, 0 being before the first try.
  function frames(data) {
    const values = data.paints ? data.paints.length : data.size;
    const everything = Array(data.size).fill((1n << BigInt(values)) - 1n);
    const result = [{ path: [], left: everything, conflicts: [], broken: [], undone: [] }];
    let stack = [];
    for (const [variable, value, depth, masks, conflicts, broken, line] of data.steps) {
      const step = { variable, value, left: masks.split(" ").map((mask) => BigInt(`0x${mask}`)) };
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
    return result;
  }

  const has = (mask, value) => (mask >> BigInt(value) & 1n) === 1n;
  const size = (mask) => mask.toString(2).replaceAll("0", "").length;
  const valueOf = (frame, variable) => frame.path.find((step) => step.variable === variable)?.value;

  function roleOf(frame, variable) {
    if (frame.step?.variable === variable) return "tried";
    if (frame.conflicts.includes(variable)) return "clash";
    return valueOf(frame, variable) === undefined && frame.left[variable] === 0n ? "empty" : "";
  }

  function mapView(svg, data) {
    const lands = all(svg, ".lands path");
    const labels = all(svg, ".label");
    return {
      noun: "colour",
      variable: (index) => data.regions[index],
      try: (step) => `${data.regions[step.variable]} = ${data.paints[step.value][0]}`,
      outline: (variable) => lands[variable].getAttribute("d"),
      draw(frame) {
        labels.forEach((label, variable) => {
          const [name, fill, ink] = data.paints[valueOf(frame, variable)] ?? ["", "#fff", "#1a2332"];
          const role = roleOf(frame, variable);
          const pips = all(label, ".pip");
          const count = pips.length ? "" : `${size(frame.left[variable])} left`;
          lands[variable].setAttribute("fill", fill);
          label.setAttribute("fill", ink);
          label.classList.toggle("set", name !== "");
          label.querySelector(".value").textContent = [...name].slice(0, 9).join("") || count;
          label.querySelector(".tag").setAttribute("class", `tag ${role}`);
          label.querySelector(".tag text").textContent = role;
          pips.forEach((pip, value) => {
            const tried = role === "tried" && frame.step.value === value;
            pip.classList.toggle("tried", tried);
            pip.classList.toggle("gone", !tried && !has(frame.left[variable], value));
          });
        });
      },
    };
  }

  function boardView(svg, data) {
    const counts = all(svg, ".left text");
    const indexes = [...counts.keys()];
    const middle = (column, row) => `${10 * column + 5} ${10 * row + 5}`;
    const crown = (step) => `M${10 * step.variable} ${10 * step.value}${svg.dataset.crown}`;
    const trace = (selector, parts) => svg.querySelector(selector).setAttribute("d", parts.join(""));
    return {
      noun: "row",
      variable: (index) => `column ${index}`,
      try: (step) => `column ${step.variable}, row ${step.value}`,
      outline: (column) => `M${10 * column + 0.4} 0h9.2v${10 * data.size}h-9.2z`,
      draw(frame) {
        const open = indexes.filter((column) => valueOf(frame, column) === undefined);
        const { step } = frame;
        trace(".queens", frame.path.filter((queen) => queen !== step).map(crown));
        trace(".queens.tried", step ? [crown(step)] : []);
        trace(".free", open.flatMap((column) => indexes
          .filter((row) => has(frame.left[column], row))
          .map((row) => `M${middle(column, row)}h0`)));
        trace(".conflict", frame.conflicts.map((column) =>
          `M${middle(step.variable, step.value)}L${middle(column, valueOf(frame, column))}`));
        counts.forEach((text, column) => {
          text.textContent = open.includes(column) ? size(frame.left[column]) : "";
        });
      },
    };
  }

  // What happened at a step, as pairs of a CSS class and a sentence.
  function narrate(frame, view, variables) {
    if (!frame.step) return [["", "Nothing has been tried yet."]];
    const lines = [];
    const { undone, conflicts, broken } = frame;
    if (undone.length > 3) lines.push(["muted", `Backtracks, undoing ${undone.length} tries.`]);
    else if (undone.length) lines.push(["muted", `Backtracks, undoing ${undone.map(view.try).reverse().join("; ")}.`]);
    lines.push(["message", `Tries ${view.try(frame.step)}${frame.line ? ` (line ${frame.line})` : ""}.`]);
    const empty = variables.filter((variable) => roleOf(frame, variable) === "empty");
    if (conflicts.length) lines.push(["", `That clashes with ${list(conflicts.map(view.variable))}.`]);
    else if (empty.length) lines.push(["", `No ${view.noun} is left for ${list(empty.map(view.variable))}.`]);
    if (broken.length) {
      const note = frame.before ? " The picture shows the state just before it." : "";
      lines.push(["notice bad", `This try breaks ${list(broken)}.${note}`]);
    }
    return lines;
  }

  function paragraph([className, textContent]) {
    return Object.assign(document.createElement("p"), { className, textContent });
  }

  function setUp(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    const svg = root.querySelector("figure svg");
    const view = (data.paints ? mapView : boardView)(svg, data);
    const film = frames(data);
    const last = film.length - 1;
    const variables = [...Array(data.size).keys()];
    const slider = root.querySelector("input");
    const status = root.querySelector(".status");
    const button = (action) => root.querySelector(`[data-act="${action}"]`);
    let position = 0;
    let timer = null;

    function show(wanted) {
      position = Math.max(0, Math.min(last, wanted));
      const frame = film[position];
      const lines = narrate(frame, view, variables);
      view.draw(frame);
      svg.querySelector(".rings").replaceChildren(...variables
        .filter((variable) => roleOf(frame, variable))
        .map((variable) => ring(roleOf(frame, variable), view.outline(variable))));
      status.replaceChildren(...[["eyebrow", `Step ${position} of ${last}`], ...lines].map(paragraph));
      slider.value = position;
      root.querySelector(".now").setAttribute("d", position ? `M${position - 0.5} 0v-999` : "");
      // Not `disabled`, which would drop the keyboard's focus.
      button("back").ariaDisabled = String(position === 0);
      button("next").ariaDisabled = String(position === last);
    }

    function setPlaying(playing) {
      clearInterval(timer);
      timer = playing ? setInterval(advance, PLAY_MS) : null;
      button("play").textContent = playing ? "Pause" : "Play";
      status.ariaLive = playing ? "off" : "polite";
    }

    function advance() {
      show(position + 1);
      if (position === last || film[position].broken.length) setPlaying(false);
    }

    function go(wanted) {
      setPlaying(false);
      show(wanted);
    }

    function seek(matches) {
      const found = film.findIndex((frame, index) => frame.broken.length && matches(frame, index));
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
        root.open = true;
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
