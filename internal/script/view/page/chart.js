// Bars or lines. Each series is one path, however many rows there are.
/* global options, byID, element, cellText, clipped, pick, onTable */
{
  const height = 280;
  const colours = 8;
  const letterWidth = 6.6;

  /** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.textContent = text;
    return made;
  };

  /**
   * Returns round numbers that span the values.
   * @param {number[]} values
   * @param {boolean} fromZero
   */
  const ticksFor = (values, fromZero) => {
    const known = values.filter((n) => !isNaN(n));
    let low = known.reduce((a, b) => Math.min(a, b), fromZero ? 0 : (known[0] ?? 0));
    let high = known.reduce((a, b) => Math.max(a, b), fromZero ? 0 : low);
    if (high - low <= Math.abs(high) * 1e-12) [low, high] = [Math.min(low, 0), Math.max(high, 0) || Number(low === 0)];
    const rough = high / 5 - low / 5;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((n) => n * power >= rough) ?? 10);
    const first = Math.floor(low / step);
    return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => (first + i) * step + 0);
  };

  /**
   * Returns the axis as numbers if it is numbers or dates in order, so that a line keeps their gaps.
   * @param {string[]} labels
   * @param {number[] | null} numbers
   */
  const scaleOf = (labels, numbers) => {
    const scale = numbers ?? labels.map((label) => (/^\d{4}-\d\d/.test(label) ? Date.parse(label) : NaN));
    const direction = Math.sign(scale[1] - scale[0]);
    return direction && scale.every((n, i) => i === 0 || Math.sign(n - scale[i - 1]) === direction) ? scale : null;
  };

  /**
   * Returns the axis and the series, as indexes of columns. An axis of -1 numbers the rows.
   * @param {Table} table
   */
  const choose = (table) => {
    const { columns } = table;
    const named = options.y?.map((name) => pick(table, name));
    const free = [...columns.keys()].filter((i) => !named?.includes(i));
    const axis = options.x ? pick(table, options.x) : (free.find((i) => !columns[i].numbers) ?? (columns.length > 1 ? free[0] : -1) ?? -1);
    const numeric = free.filter((i) => i !== axis && columns[i].numbers);
    const measures = numeric.filter((i) => !/(^|_)id$/i.test(columns[i].name));
    const series = named ?? (measures.length > 0 ? measures : numeric);
    const other = series.find((i) => !columns[i].numbers && table.rows.some((row) => cellText(row[i])));
    if (other !== undefined) throw new Error(`The column "${columns[other].name}" has values that are not numbers.`);
    if (series.length === 0) throw new Error(`There is no column of numbers to draw among: ${columns.map((c) => c.name).join(", ")}`);
    return { axis, series };
  };

  /** @type {ResizeObserver | undefined} */
  let resizes;

  onTable((table) => {
    const chosen = choose(table);
    const labels = table.rows.map((row, i) => (chosen.axis < 0 ? String(i + 1) : cellText(row[chosen.axis])));
    const scale = scaleOf(labels, table.columns[chosen.axis]?.numbers ?? null);
    const series = chosen.series.map((column, i) => {
      const { name, numbers } = table.columns[column];
      return { column, name, values: numbers ?? [], colour: `s${i % colours}`, shown: true };
    });
    const [plot, readout, last] = [byID("plot"), byID("readout"), labels.length - 1];
    const cursor = shape("rect", { class: "cursor", y: 0, height: height - 26, width: 0 });
    let kind = options.kind ?? (labels.length > 40 || (scale && labels.length > 12) ? "line" : "bar");
    let current = -1;
    let band = 0;
    /** @type {number[]} */
    let xs = [];

    /** @param {number} row */
    const point = (row) => {
      current = row;
      const width = row < 0 ? 0 : kind === "bar" ? Math.max(band, 2) : 2;
      cursor.setAttribute("width", String(width));
      if (row < 0) return readout.replaceChildren();
      cursor.setAttribute("x", String(xs[row] - width / 2));
      const lines = series.filter((s) => s.shown).map((s) => element("div", `keyed ${s.colour}`, `${s.name}: ${cellText(table.rows[row][s.column])}`));
      readout.replaceChildren(element("b", "", clipped(labels[row])), ...lines);
      const [gap, room] = [width / 2 + 8, plot.clientWidth - xs[row]];
      Object.assign(readout.style, xs[row] < room ? { left: `${xs[row] + gap}px`, right: "" } : { left: "", right: `${room + gap}px` });
    };

    /** @type {(values: number[], place: number, places: number, y: (n: number) => number) => string} */
    const bars = (values, place, places, y) => {
      const pitch = Math.min((band * 0.76) / places, 56);
      const width = Math.max(pitch > 5 ? pitch - 2 : pitch, 0.5);
      return values.map((n, row) => (isNaN(n) ? "" : `M${xs[row] + pitch * (place + 0.5 - places / 2) - width / 2} ${y(0)}V${y(n)}h${width}V${y(0)}z`)).join("");
    };

    /**
     * A blank leaves a gap, and a value between two gaps is a dot.
     * @type {(values: number[], y: (n: number) => number) => string}
     */
    const line = (values, y) =>
      values.map((n, row) => (isNaN(n) ? "" : isNaN(values[row - 1]) ? `M${xs[row]} ${y(n)}m-1 0h2m-1 0` : `L${xs[row]} ${y(n)}`)).join("");

    /** @param {number} width */
    const axisLabels = (width) => {
      const longest = labels.reduce((most, label) => Math.max(most, label.length), 1);
      const letters = Math.min(longest, band > 44 ? Math.floor((band - 8) / letterWidth) : 20);
      const space = letters * letterWidth + (band > 44 ? 0 : 16);
      let free = 0;
      return labels.flatMap((label, row) => {
        if (xs[row] - space / 2 < free || xs[row] + space / 2 > width) return [];
        free = xs[row] + space / 2;
        const short = label.length > letters ? `${[...label].slice(0, letters - 1).join("")}…` : label;
        return shape("text", { x: xs[row], y: height - 8, "text-anchor": "middle" }, short);
      });
    };

    const draw = () => {
      const [width, visible] = [plot.clientWidth, series.filter((s) => s.shown)];
      const ticks = ticksFor(visible.flatMap((s) => s.values), kind === "bar");
      const [low, high] = [ticks[0], ticks[ticks.length - 1]];
      const format = new Intl.NumberFormat("en", { notation: ticks[1] - low >= 1e4 ? "compact" : "standard", maximumSignificantDigits: 13 });
      const names = ticks.map((tick) => format.format(tick));
      const left = 12 + letterWidth * Math.max(...names.map((name) => name.length));
      /** @param {number} n */
      const y = (n) => 10 + ((height - 36) * (high - n)) / (high - low);
      band = (width - left - 4) / labels.length;
      xs = labels.map((_, row) => left + band * (0.5 + (kind === "line" && scale ? (last * (scale[row] - scale[0])) / (scale[last] - scale[0]) : row)));
      byID("drawing").replaceChildren(
        cursor,
        ...ticks.flatMap((tick, i) => [
          shape("path", { class: tick === 0 ? "zero" : "grid", d: `M${left} ${y(tick)}H${width - 4}` }),
          shape("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, names[i]),
        ]),
        ...axisLabels(width),
        ...visible.map(({ values, colour }, i) =>
          shape("path", { class: `${kind} ${colour} ${band < 1 ? "dense" : ""}`, d: kind === "bar" ? bars(values, i, visible.length, y) : line(values, y) }),
        ),
      );
      for (const id of ["bar", "line"]) byID(id).ariaPressed = String(id === kind);
      point(current);
    };

    byID("legend").replaceChildren(
      ...series.map((s) => {
        const button = Object.assign(element("button", `keyed ${s.colour}`, s.name), { ariaPressed: "true" });
        button.onclick = () => {
          button.ariaPressed = String((s.shown = !s.shown));
          draw();
        };
        return button;
      }),
    );
    for (const id of /** @type {const} */ (["bar", "line"])) {
      byID(id).onclick = () => {
        kind = id;
        draw();
      };
    }
    plot.onpointermove = plot.onpointerdown = ({ clientX }) => {
      const x = clientX - plot.getBoundingClientRect().left;
      point(xs.reduce((nearest, at, row) => (Math.abs(at - x) < Math.abs(xs[nearest] - x) ? row : nearest), 0));
    };
    plot.onpointerleave = plot.onblur = () => point(-1);
    plot.onfocus = () => point(Math.max(current, 0));
    plot.onkeydown = (event) => {
      const page = Math.ceil(labels.length / 10);
      const move = { ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
      if (move === undefined) return;
      event.preventDefault();
      point(Math.min(Math.max(current + move, 0), last));
    };
    resizes?.disconnect();
    (resizes = new ResizeObserver(draw)).observe(plot);
    draw();
  });
}
