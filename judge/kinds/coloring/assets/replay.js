// Draws one step of a replay on a map.
(globalThis.replayViews ??= {}).map = (svg, data) => {
  const lands = [...svg.querySelectorAll(".lands path")];
  const labels = [...svg.querySelectorAll(".label")];
  return {
    outline: (variable) => lands[variable].getAttribute("d"),
    draw(frame) {
      labels.forEach((label, variable) => {
        const name = data.values[frame.value(variable)] ?? "";
        const [fill, ink] = data.paints[frame.value(variable)] ?? ["#fff", "#1a2332"];
        const role = frame.role(variable);
        const pips = [...label.querySelectorAll(".pip")];
        const count = pips.length ? "" : `${frame.size(variable)} left`;
        lands[variable].setAttribute("fill", fill);
        label.setAttribute("fill", ink);
        label.classList.toggle("set", name !== "");
        label.querySelector(".value").textContent = [...name].slice(0, 9).join("") || count;
        label.querySelector(".tag").setAttribute("class", `tag ${role}`);
        label.querySelector(".tag text").textContent = role;
        pips.forEach((pip, value) => {
          const tried = role === "tried" && frame.step.value === value;
          pip.classList.toggle("tried", tried);
          pip.classList.toggle("gone", !tried && !frame.has(variable, value));
        });
      });
    },
  };
};
