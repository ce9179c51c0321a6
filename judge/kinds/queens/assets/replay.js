// Draws one step of a replay on a board.
(globalThis.replayViews ??= {}).board = (svg) => {
  const counts = [...svg.querySelectorAll(".left text")];
  const indexes = [...counts.keys()];
  const middle = (column, row) => `${10 * column + 5} ${10 * row + 5}`;
  const crown = (step) => `M${10 * step.variable} ${10 * step.value}${svg.dataset.crown}`;
  const setPath = (selector, parts) => svg.querySelector(selector).setAttribute("d", parts.join(""));
  return {
    outline: (column) => `M${10 * column + 0.4} 0h9.2v${10 * counts.length}h-9.2z`,
    draw(frame) {
      const open = indexes.filter((column) => frame.value(column) === undefined);
      const { step } = frame;
      setPath(".queens", frame.path.filter((queen) => queen !== step).map(crown));
      setPath(".queens.tried", step ? [crown(step)] : []);
      setPath(".free", open.flatMap((column) => indexes
        .filter((row) => frame.has(column, row))
        .map((row) => `M${middle(column, row)}h0`)));
      setPath(".conflict", frame.conflicts.map((column) =>
        `M${middle(step.variable, step.value)}L${middle(column, frame.value(column))}`));
      counts.forEach((text, column) => {
        text.textContent = open.includes(column) ? frame.size(column) : "";
      });
    },
  };
};
