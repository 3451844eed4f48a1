// Runs after the report's own scripts, and puts what it finds in place of the page.
addEventListener("load", () => {
    const hasColour = canvas => {
        const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
        return pixels.some((red, i) => i % 4 === 0 && Math.abs(red - pixels[i + 1]) > 60);
    };
    const all = selector => [...document.querySelectorAll(selector)];
    const root = document.documentElement;
    root.textContent = [
        `sections: ${all("section").map(section => section.id).join(" ")}`,
        `undrawn: ${all("figure:not(.table)").length - all("canvas").filter(hasColour).length}`,
        `overflows: ${root.scrollWidth > root.clientWidth}`,
        `requests: ${performance.getEntriesByType("resource").length}`,
        `injected: ${all("img, script").length - 3}`,
        `first bar: ${Chart.getChart(all("canvas")[0]).data.datasets[1].data[0]}`,
        `processor: ${all(".facts li")[1].textContent}`,
    ].join("; ");
});
