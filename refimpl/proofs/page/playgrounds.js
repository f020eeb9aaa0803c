// The three interactive figures. Their axes are already on the page, and this draws the marks.
(() => {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);

  function leastSquares(x, y) {
    const [xbar, ybar] = [sum(x) / x.length, sum(y) / y.length];
    const [u, v] = [x.map((value) => value - xbar), y.map((value) => value - ybar)];
    const product = (a, b) => sum(a.map((value, i) => value * b[i]));
    const [sxx, sxy, syy] = [product(u, u), product(u, v), product(v, v)];
    const slope = sxy / sxx;
    const residuals = v.map((value, i) => value - slope * u[i]);
    return { xbar, ybar, sxx, sxy, syy, slope, rss: product(residuals, residuals) };
  }

  // A seeded generator (Park and Miller's, with Box and Muller's transform), so that every reader sees the same samples.
  function normals(seed) {
    const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  }

  class Panel {
    constructor(svg, frame) {
      Object.assign(this, { svg, frame, width: svg.width.baseVal.value, height: svg.height.baseVal.value });
      this.marks = this.#add("g");
    }
    #add(tag) {
      return this.svg.appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    }
    h = (x) => ((x - this.frame.x[0]) / (this.frame.x[1] - this.frame.x[0])) * this.width;
    v = (y) => ((this.frame.y[1] - y) / (this.frame.y[1] - this.frame.y[0])) * this.height;
    draw(...groups) {
      this.marks.innerHTML = groups.join("");
    }
    dots(style, x, y, radius = 3) {
      const circles = x.map((_, i) => `<circle cx="${this.h(x[i])}" cy="${this.v(y[i])}" r="${radius}"/>`);
      return `<g class="dot ${style}">${circles.join("")}</g>`;
    }
    segment(style, x0, y0, x1, y1) {
      return `<g class="${style}"><path d="M${this.h(x0)} ${this.v(y0)}L${this.h(x1)} ${this.v(y1)}"/></g>`;
    }
    line(style, x, y, slope) {
      if (Number.isNaN(slope)) return "";
      const [[left, right], [bottom, top]] = [this.frame.x, this.frame.y];
      return Math.abs(slope) * (right - left) < top - bottom
        ? this.segment(`line ${style}`, left, y + slope * (left - x), right, y + slope * (right - x))
        : this.segment(`line ${style}`, x + (bottom - y) / slope, bottom, x + (top - y) / slope, top);
    }
    // Something to drag, or to move with the arrow keys. Returns the function that keeps it over its mark.
    grip(label, position, move) {
      const grip = this.#add("circle");
      const attributes = { class: "grip", r: 14, tabindex: 0, role: "application", "aria-label": label };
      for (const [name, value] of Object.entries(attributes)) grip.setAttribute(name, value);
      const [[left, right], [bottom, top]] = [this.frame.x, this.frame.y];
      const shift = ([x, y], across, up) =>
        move(
          clamp(x + (across / this.width) * (right - left), this.frame.x),
          clamp(y + (up / this.height) * (top - bottom), this.frame.y),
        );
      grip.onpointerdown = (start) => {
        const [from, zoom] = [position(), this.svg.ownerSVGElement.getScreenCTM().a];
        grip.setPointerCapture(start.pointerId);
        grip.onpointermove = (now) => shift(from, (now.clientX - start.clientX) / zoom, (start.clientY - now.clientY) / zoom);
      };
      grip.onlostpointercapture = () => (grip.onpointermove = null);
      grip.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false }); // or the page scrolls
      grip.onkeydown = (event) => {
        const step = { ArrowLeft: [-3, 0], ArrowRight: [3, 0], ArrowUp: [0, 3], ArrowDown: [0, -3] }[event.key];
        if (!step) return;
        event.preventDefault();
        shift(position(), ...step);
      };
      return () => {
        grip.setAttribute("cx", this.h(position()[0]));
        grip.setAttribute("cy", this.v(position()[1]));
      };
    }
  }

  function squares({ x, y }, [panel], control, report) {
    const best = leastSquares(x, y);
    const ends = [Math.min(...x), Math.max(...x)];
    const rise = panel.frame.y[1] - panel.frame.y[0];
    const [heightScale, slopeScale] = [rise / 2, (1.5 * rise) / (ends[1] - ends[0])]; // what a slider's end stands for
    let height, slope;
    const at = (place) => height + slope * (place - best.xbar);
    const grips = ends.map((end, side) =>
      panel.grip(`${["Left", "Right"][side]} end of the line`, () => [end, at(end)], (_, level) => {
        const [pivot, held] = [ends[1 - side], at(ends[1 - side])];
        const tilt = (level - held) / (end - pivot);
        show(held + tilt * (best.xbar - pivot), tilt);
      }),
    );
    function square(place, i) {
      const side = panel.v(y[i]) - panel.v(at(place));
      const toward = slope < 0 ? -side : side; // away from the line
      return `<path d="M${panel.h(place)} ${panel.v(at(place))}v${side}h${toward}v${-side}Z"/>`;
    }
    function show(...line) {
      [height, slope] = line;
      control("height").value = (height - best.ybar) / heightScale;
      control("tilt").value = slope / slopeScale;
      panel.draw(
        `<g class="area second outlined">${x.map(square).join("")}</g>`,
        panel.line("fit", best.xbar, height, slope),
        panel.dots("", x, y),
        panel.dots("ring", ends, ends.map(at), 6),
      );
      grips.forEach((follow) => follow());
      const total = sum(x.map((place, i) => (y[i] - at(place)) ** 2));
      report({ intercept: at(0), slope, sum: total, least: best.rss }, { x, y });
    }
    control("height").oninput = ({ target }) => show(best.ybar + target.value * heightScale, slope);
    control("tilt").oninput = ({ target }) => show(height, target.value * slopeScale);
    control("best").onclick = () => show(best.ybar, best.slope);
    control("reset").onclick = () => show(best.ybar + rise / 20, best.slope / 2);
    control("reset").click();
  }

  function threeLines(setup, [panel], control, report) {
    let x, y;
    const grips = setup.x.map((_, i) =>
      panel.grip(`Point ${i + 1}`, () => [x[i], y[i]], (...to) => {
        [x[i], y[i]] = to;
        show();
      }),
    );
    function show() {
      const { xbar, ybar, sxx, sxy, syy, slope } = leastSquares(x, y);
      const half = (syy - sxx) / 2;
      const root = Math.hypot(half, sxy);
      const pca = half > 0 ? (half + root) / sxy : sxy / (root - half); // whichever form does not cancel
      const reverse = syy / sxy;
      const lines = Object.entries({ fit: slope, second: reverse, third: pca });
      panel.draw(...lines.map(([style, tilt]) => panel.line(style, xbar, ybar, tilt)), panel.dots("", x, y, 5));
      grips.forEach((follow) => follow());
      report({ slope, pca, reverse, cor: sxy / Math.sqrt(sxx * syy) }, { x, y });
    }
    control("reset").onclick = () => {
      [x, y] = [[...setup.x], [...setup.y]];
      show();
    };
    control("reset").click();
  }

  function coverage(setup, [samplePanel, history], control, report) {
    const { x, x0, sigma, mean, inView } = setup;
    const mean0 = mean[0] + setup.slope * (x0 - x[0]);
    let normal, samples;
    function drawSamples(count) {
      for (let k = 0; k < count; k++) {
        const y = mean.map((value) => value + sigma * normal());
        samples.push({ y, fresh: mean0 + sigma * normal(), ...leastSquares(x, y) });
      }
      show();
    }
    function interval({ xbar, ybar, sxx, slope, rss, fresh }) {
      const [fitted, h0] = [ybar + slope * (x0 - xbar), 1 / x.length + (x0 - xbar) ** 2 / sxx];
      const targets = { slope: [slope, setup.slope, 1 / sxx], mean: [fitted, mean0, h0], new: [fitted, fresh, 1 + h0] };
      const [estimate, truth, factor] = targets[control("target").value];
      const reach = setup[control("quantile").value][control("level").value] * Math.sqrt((factor * rss) / (x.length - 2));
      const covers = Math.abs(estimate - truth) <= reach;
      return { low: estimate - reach, high: estimate + reach, truth, covers, unit: sigma * Math.sqrt(factor) };
    }
    const style = ({ covers }) => `segment ${covers ? "fit" : "miss"}`;
    function show() {
      const intervals = samples.map(interval);
      const [sample, latest, target] = [samples.at(-1), intervals.at(-1), control("target").value];
      samplePanel.draw(
        samplePanel.line("truth", x0, 0, 0),
        samplePanel.line("fit", sample.xbar, sample.ybar - sum(mean) / x.length, sample.slope - setup.slope),
        samplePanel.dots("", x, sample.y.map((value, i) => value - mean[i]), 4),
        target === "slope" ? "" : samplePanel.segment(style(latest), x0, latest.low - mean0, x0, latest.high - mean0),
        target === "slope" ? "" : samplePanel.dots("ring", [x0], [latest.truth - mean0], 4),
      );
      const bars = intervals.slice(-inView).map((one, k) =>
        history.segment(style(one), k + 1, (one.low - one.truth) / one.unit, k + 1, (one.high - one.truth) / one.unit),
      );
      history.draw(history.line("truth", 0, 0, 0), ...bars);
      const [drawn, level] = [samples.length, Number(control("level").value)];
      const share = (100 * intervals.filter((one) => one.covers).length) / drawn;
      const error = 100 * Math.sqrt((level * (1 - level)) / drawn);
      report({ low: latest.low, high: latest.high, truth: latest.truth, drawn, share, error }, { x, y: sample.y, x0 });
    }
    for (const name of ["target", "level", "quantile"]) control(name).onchange = show;
    control("one").onclick = () => drawSamples(1);
    control("many").onclick = () => drawSamples(1000);
    control("reset").onclick = () => {
      [normal, samples] = [normals(19080301), []];
      drawSamples(inView);
    };
    control("reset").click();
  }

  function spelled(name, value) {
    if (!Number.isFinite(value)) return Number.isNaN(value) ? "undefined" : "vertical";
    const digits = { share: 3, error: 2, cor: 3, drawn: 21 }[name] ?? 5;
    const notation = value && (Math.abs(value) < 1e-5 || Math.abs(value) >= 1e12) ? "scientific" : "standard";
    return (value + 0).toLocaleString("en", { maximumSignificantDigits: digits, notation }).replaceAll("-", "−");
  }

  // A notebook runs this once a cell, so figures that are already live are left alone.
  for (const figure of document.querySelectorAll(".refimpl-book .playground:not([data-state])")) {
    const setup = JSON.parse(figure.dataset.setup);
    const panels = [...figure.querySelectorAll(".marks")].map((svg, k) => new Panel(svg, setup.frames[k]));
    const control = (name) => figure.querySelector(`[name="${name}"]`);
    function report(numbers, data) {
      for (const [name, value] of Object.entries(numbers)) control(name).value = spelled(name, value);
      figure.dataset.state = JSON.stringify({ ...numbers, ...data }); // unrounded, for whoever wants to check them
    }
    ({ squares, "three-lines": threeLines, coverage })[figure.dataset.playground](setup, panels, control, report);
  }
})();
