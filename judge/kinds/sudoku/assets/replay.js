// Draws one step of a replay on a Sudoku grid, as figure.html draws a counterexample.
(globalThis.replayViews ??= {}).sudoku = (svg, data) => {
  const box = Number(svg.dataset.box);
  const size = box * box;
  const values = [...data.values.keys()];
  const open = [...data.variables.keys()].filter((cell) => !(cell in data.givens));
  const corner = (cell, dx, dy) => [30 * (cell % size) + dx, 30 * Math.floor(cell / size) + dy];
  const offset = (place) => 8.5 * (place - (box - 1) / 2);
  const mark = (cell, value, down) => corner(cell, 15 + offset(value % box), 15 + down + offset(Math.floor(value / box)));
  const setPath = (selector, parts) => svg.querySelector(selector).setAttribute("d", parts.join(""));
  const fill = (selector, children) => svg.querySelector(selector).replaceChildren(...children);

  function text([x, y], value) {
    const element = document.createElementNS(svg.namespaceURI, "text");
    element.setAttribute("x", x);
    element.setAttribute("y", y);
    element.textContent = value + 1;
    return element;
  }

  return {
    outline: (cell) => `M${corner(cell, 1, 1)}h28v28h-28z`,
    draw(frame) {
      const empty = open.filter((cell) => frame.value(cell) === undefined);
      fill(".digits", frame.path.map((step) => text(corner(step.variable, 15, 21), step.value)));
      fill(".pencil", empty.flatMap((cell) => values
        .filter((value) => frame.has(cell, value))
        .map((value) => text(mark(cell, value, 2.9), value))));
      setPath(".none-left", empty
        .filter((cell) => frame.size(cell) === 0)
        .map((cell) => `M${corner(cell, 9, 9)}l12 12m0-12l-12 12`));
      setPath(".conflict", frame.conflicts.map((cell) =>
        `M${corner(frame.step.variable, 25, 5)}L${corner(cell, 25, 5)}`));
    },
  };
};
