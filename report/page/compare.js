// Colours dead reckoning, its rival and one picked predictor in every chart of lines.
{
  const fixed = new Map([["dr", "dr"], [document.querySelector("main").dataset.rival, "rival"]]);
  let picked = null;

  const highlight = (name) => {
    for (const element of document.querySelectorAll("[data-predictor]")) {
      const { predictor } = element.dataset;
      const role = fixed.get(predictor) ?? (predictor === name ? "picked" : null);
      if (role) element.dataset.role = role;
      else delete element.dataset.role;
      if (element.matches("button")) element.ariaPressed = fixed.has(predictor) || predictor === picked;
    }
  };

  for (const button of document.querySelectorAll(".compare button")) {
    const { predictor } = button.dataset;
    button.disabled = fixed.has(predictor);
    button.addEventListener("pointerenter", () => highlight(predictor));
    button.addEventListener("pointerleave", () => highlight(picked));
    button.addEventListener("click", () => {
      picked = picked === predictor ? null : predictor;
      highlight(picked);
    });
  }
  highlight(picked);
}
