// Marks each table that is wider than its place, so that the style sheet can say that it scrolls.
{
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const overflows = target.scrollWidth > target.clientWidth + 1;
      requestAnimationFrame(() => target.classList.toggle("overflows", overflows)); // the mark changes its size
    }
  });
  for (const region of document.querySelectorAll(".scroll")) observer.observe(region);
}
