// Where on the page the person is. It is in the URL, so the back button works.

/** @param {{kind: string, name: string}} item */
export const keyOf = ({ kind, name }) => `${kind}/${encodeURIComponent(name)}`;

/** @type {(item: {kind: string, name: string}, call?: number) => string} */
export const linkTo = (item, call) => `#${keyOf(item)}${call ? `/${call}` : ""}`;

/** Returns the chosen item's key, which is "" for the overview, and the call chosen from the history, or 0. */
export function route() {
  const [kind, name, call] = location.hash.slice(1).split("/");
  return { key: name ? `${kind}/${name}` : "", call: Number(call) || 0 };
}
