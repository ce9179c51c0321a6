// Draws one step of a replay on a map.
(globalThis.replayViews ??= {}).map = (svg, data) => {
  const lands = [...svg.querySelectorAll(".lands path")];
  const labels = [...svg.querySelectorAll(".label")];
  return {
    outline: (variable) => lands[variable].getAttribute("d"),
    draw(frame) {
      labels.forEach((label, variable) => {
        const value = frame.value(variable);
        const [fill, ink, name] = data.paints[value] ?? ["#fff", "#1a2332"];
        const role = frame.role(variable);
        const pips = [...label.querySelectorAll(".pip")];
        const count = pips.length ? "" : svg.dataset.left.replace("{number}", frame.size(variable));
        lands[variable].setAttribute("fill", fill);
        label.setAttribute("fill", ink);
        label.classList.toggle("set", value !== undefined);
        label.querySelector(".value").textContent = name ?? count;
        label.querySelector(".tag").setAttribute("class", `tag ${role}`);
        label.querySelector(".tag text").textContent = svg.dataset[role] ?? "";
        pips.forEach((pip, color) => {
          const tried = role === "tried" && frame.step.value === color;
          pip.classList.toggle("tried", tried);
          pip.classList.toggle("gone", !tried && !frame.has(variable, color));
        });
      });
    },
  };
};
