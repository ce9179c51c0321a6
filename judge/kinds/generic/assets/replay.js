// Draws one step of a replay on a constraint graph and the domains beside it.
(globalThis.replayViews ??= {}).graph = (svg, data) => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const vertices = all(svg, ".vertex");
  const rows = all(svg, ".domain");
  const links = all(svg, ".links").map((path) => [path, path.dataset.scope.split(" ").map(Number)]);
  const longest = Number(svg.dataset.line);

  // For domains that are too long to show whole. figure.py writes the same.
  function line(frame, variable) {
    const value = frame.value(variable);
    const left = data.values.filter((_, each) => frame.has(variable, each));
    const values = { number: left.length, values: left.slice(0, longest).join(", ") };
    const wording = left.length ? svg.dataset.leftValues : svg.dataset.left;
    let text = wording.replace(/\{(\w+)\}/g, (_, name) => values[name]);
    if (value !== undefined) text = `= ${data.values[value]}`;
    const widths = [...text].map((each) => (/[\u2e80-\ud7ff\uff00-\uff60]/.test(each) ? 2 : 1));
    let room = longest - 1;
    const kept = [...text].filter((_, place) => (room -= widths[place]) >= 0);
    return room >= -1 ? text : `${kept.join("")}…`;
  }

  function stateOf(frame, variable, value) {
    if (frame.step?.variable === variable && frame.step.value === value) return "tried";
    const own = frame.value(variable);
    if (own !== undefined) return own === value ? "set" : "gone";
    return frame.has(variable, value) ? "" : "gone";
  }

  return {
    outline: (variable) => vertices[variable].dataset.outline,
    draw(frame) {
      rows.forEach((row, variable) => {
        const role = frame.role(variable);
        vertices[variable].classList.toggle("set", frame.value(variable) !== undefined);
        row.setAttribute("class", `domain ${role}`);
        for (const chip of all(row, ".value")) {
          chip.setAttribute("class", `value ${stateOf(frame, variable, Number(chip.dataset.value))}`);
        }
        for (const text of all(row, ".line")) text.textContent = line(frame, variable);
        row.querySelector(".tag").setAttribute("class", `tag ${role}`);
        row.querySelector(".tag text").textContent = svg.dataset[role] ?? "";
      });
      const tried = frame.step?.variable;
      for (const [path, scope] of links) {
        const near = scope.includes(tried);
        const broken = near && scope.every((each) => each === tried || frame.conflicts.includes(each));
        path.setAttribute("class", `links ${broken ? "broken" : near ? "near" : ""}`);
      }
    },
  };
};
