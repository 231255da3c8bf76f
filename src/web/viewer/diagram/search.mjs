// Finds states by their paths and actions, and transitions by their words.
import { byId, fieldById, html } from "../dom.mjs";
import { describeTransition, pathOf } from "./levels.mjs";
/** @import { ViewerData } from "../data.d.mts" */
/** @import { Key } from "./boxes.mjs" */

const RESULT_LIMIT = 40;

/** Names that begin with the words come first, then other names, then the rest. @param {ViewerData} data @param {string} query */
function find(data, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  const states = data.states.map(({ name, details }, id) => {
    const where = pathOf(data, id);
    const rank = name.toLowerCase().startsWith(words[0]) ? 0 : has(name) ? 1 : has(where) ? 2 : 3;
    return { key: `s${id}`, text: name, where, rank, isFound: has(`${where} ${details}`) };
  });
  const transitions = data.transitions.map(({ source }, index) => {
    const [text, where] = [describeTransition(data, index), data.states[source].name];
    return { key: `t${index}`, text, where, rank: 4, isFound: has(`${where} ${text}`) };
  });
  return words.length
    ? [...states, ...transitions].filter(({ isFound }) => isFound).sort((a, b) => a.rank - b.rank)
    : [];
}

/** @param {ViewerData} data @param {(key: Key) => void} onPick */
export function connectSearch(data, onPick) {
  const [field, list] = [fieldById("search"), byId("found")];
  /** @type {Key[]} */
  let keys = [];
  let current = 0;

  /** @param {number} index */
  function highlight(index) {
    current = (index + keys.length) % keys.length || 0;
    list.querySelectorAll("[role=option]").forEach((row, i) => (row.ariaSelected = String(i === current)));
    list.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", `found-${current}`);
  }

  /** @param {Key | undefined} key */
  function close(key = undefined) {
    list.hidden = true;
    field.ariaExpanded = "false";
    if (key) onPick(key);
  }

  function search() {
    const found = find(data, field.value);
    const rows = found.slice(0, RESULT_LIMIT).map(({ key, text, where }, index) => {
      const row = html("div", { role: "option", id: `found-${index}` }, [
        html("span", {}, [text]),
        html("small", {}, [where]),
      ]);
      row.onclick = () => close(key);
      return row;
    });
    const more = found.length - rows.length;
    const note = !rows.length ? "Nothing has these words." : more ? `and ${more} more` : "";
    keys = found.slice(0, RESULT_LIMIT).map(({ key }) => key);
    list.replaceChildren(...rows, ...(note ? [html("small", {}, [note])] : []));
    list.hidden = !field.value.trim();
    field.ariaExpanded = String(!list.hidden);
    highlight(0);
  }

  field.oninput = field.onfocus = search;
  field.onblur = () => close();
  list.onmousedown = (event) => event.preventDefault();
  field.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) highlight(current + step);
    else if (event.key === "Enter") close(keys[current]);
    else if (event.key === "Escape") field.blur();
    else return;
    event.preventDefault();
  };
}
