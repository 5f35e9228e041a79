// A table that sorts and filters. Rows are added as they are scrolled to.
/* global options, byID, element, count, cellText, clipped, pick, onTable */
onTable((table) => {
  const batch = 100;
  const indexes = options.columns?.map((name) => pick(table, name)) ?? [...table.columns.keys()];
  const columns = indexes.map((i) => table.columns[i]);
  const texts = table.rows.map((row) => indexes.map((i) => cellText(row[i])));
  const searched = texts.map((row) => row.join("\n").toLowerCase());
  const filter = /** @type {HTMLInputElement} */ (byID("filter"));
  const [scroller, body] = [byID("scroller"), byID("body")];
  const collator = new Intl.Collator(undefined, { numeric: true });
  /** @param {number} column */
  const alignment = (column) => (columns[column].numbers ? "number" : "");
  let sorted = [...texts.keys()];
  let shown = sorted;

  const addRows = () => {
    const from = body.childElementCount;
    for (const row of shown.slice(from, from + batch)) {
      body.append(element("tr", "", ...texts[row].map((text, column) => element("td", alignment(column), clipped(text)))));
    }
  };

  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    shown = sorted.filter((row) => words.every((word) => searched[row].includes(word)));
    byID("count").textContent = (shown.length < texts.length ? `${shown.length.toLocaleString("en")} of ` : "") + count(texts.length);
    body.replaceChildren();
    scroller.scrollTop = 0;
    addRows();
  };

  /**
   * Each press moves on: ascending, descending, and as the rows came. Blanks stay last.
   * @param {number} column
   */
  const sortBy = (column) => {
    const was = heads[column].ariaSort;
    for (const head of heads) head.ariaSort = null;
    sorted = [...texts.keys()];
    if (was !== "descending") {
      const { numbers } = columns[column];
      const sign = was ? -1 : 1;
      heads[column].ariaSort = was ? "descending" : "ascending";
      sorted.sort((a, b) => {
        const [x, y] = [texts[a][column], texts[b][column]];
        if (x === y || !x || !y) return Number(!x) - Number(!y);
        return sign * ((numbers && numbers[a] - numbers[b]) || collator.compare(x, y));
      });
    }
    show();
  };

  const heads = columns.map(({ name }, column) => {
    const button = element("button", "", name);
    button.onclick = () => sortBy(column);
    return Object.assign(element("th", alignment(column), button), { scope: "col" });
  });
  byID("head").replaceChildren(...heads);
  filter.oninput = show;
  scroller.onscroll = () => {
    if (scroller.scrollHeight - scroller.scrollTop < 3 * scroller.clientHeight) addRows();
  };
  show();
});
