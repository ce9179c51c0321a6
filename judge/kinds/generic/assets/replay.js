// Draws one step of a replay on a constraint graph.
(globalThis.replayViews ??= {}).graph = (svg, data) => {
  const vertices = [...svg.querySelectorAll(".vertex")];
  return {
    outline: (variable) => vertices[variable].dataset.outline,
    draw(frame) {
      vertices.forEach((vertex, variable) => {
        const value = frame.value(variable);
        const role = frame.role(variable);
        const text = value === undefined ? `${frame.size(variable)} left` : `= ${data.values[value]}`;
        vertex.classList.toggle("set", value !== undefined);
        vertex.querySelector(".value").textContent = [...text].slice(0, 10).join("");
        vertex.querySelector(".tag").setAttribute("class", `tag ${role}`);
        vertex.querySelector(".tag text").textContent = role;
      });
    },
  };
};
