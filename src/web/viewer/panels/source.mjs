// Shows the chart's source, with some lines picked out.
import { byId, html, setText } from "../dom.mjs";
/** @import { Lines, ViewerData } from "../data.d.mts" */

/** Of a longer file, only a page around the picked lines is shown. */
const PAGE_LINES = 2000;
const DEEPEST_INDENT = 16;

const KEYWORDS =
  "after and blend chance chart clear clip clips const curve deep else emit entry enum event every exit facing " +
  "fade final from history if import initial input layer let marker never not on or parallel play predicate " +
  "raise reenter region score signal start state stop template timer travel use var weight when window";
const COLOURED = new RegExp(
  String.raw`(?<comment>(?:\/\/|#).*|\/\*[^]*?\*\/)|(?<quoted>"[^"\n]*")|(?<number>\d[\w.]*%?)|` +
    String.raw`(?<keyword>(?:${KEYWORDS.replaceAll(" ", "|")})(?![\p{L}\d_])|->)|[\p{L}\d_]+|[^]`,
  "gu",
);

/** @param {string} text */
function colourLines(text) {
  const lines = [html("code")];
  for (const match of text.matchAll(COLOURED)) {
    const kind = Object.entries(match.groups ?? {}).find(([, part]) => part)?.[0];
    match[0].split("\n").forEach((part, index) => {
      if (index) lines.push(html("code"));
      lines.at(-1)?.append(kind ? html("span", { class: kind }, [part]) : part);
    });
  }
  for (const line of lines) {
    line.normalize();
    // A line that wraps goes on a little to the right of where it began.
    const indent = Math.max(line.textContent?.search(/\S/) ?? 0, 0);
    line.style.setProperty("--hang", `${Math.min(indent, DEEPEST_INDENT) + 2}ch`);
  }
  return lines;
}

/** @param {string[]} lines @param {number} first The number of the first. */
export function sourceRows(lines, first) {
  return colourLines(lines.join("\n")).map((code, index) => html("div", { "data-line": first + index }, [code]));
}

export class SourceView {
  #files;
  #element = byId("source");
  #page = { file: -1, first: 1 };
  /** @type {Lines | undefined} */
  #picked;

  /** @param {ViewerData} data @param {(file: number, line: number) => void} onClick */
  constructor(data, onClick) {
    this.#element.onclick = ({ target }) => {
      const line = /** @type {Element} */ (target).closest("[data-line]")?.getAttribute("data-line");
      if (line && getSelection()?.isCollapsed) onClick(this.#page.file, Number(line));
    };
    this.#files = data.files.map(({ name, text }) => ({ name, lines: text.replace(/\n$/, "").split("\n") }));
    this.#open(0, 1);
    setText(byId("source-place"), this.#files[0].name);
  }

  /** @param {number} file @param {number} line */
  #open(file, line) {
    const { first } = this.#page;
    if (file === this.#page.file && line >= first && line < first + PAGE_LINES) return;
    this.#page = { file, first: Math.max(line - PAGE_LINES / 2, 1) };
    const start = this.#page.first - 1;
    this.#element.replaceChildren(...sourceRows(this.#files[file].lines.slice(start, start + PAGE_LINES), start + 1));
  }

  /** @param {Lines | undefined} lines */
  pick(lines) {
    if (lines === this.#picked) return;
    this.#picked = lines;
    if (lines) this.#open(lines.file, lines.first);
    setText(byId("source-place"), this.#files[this.#page.file].name + (lines ? `:${lines.first}` : ""));
    const rows = /** @type {HTMLElement[]} */ ([...this.#element.children]);
    rows.forEach((row, index) => {
      const line = this.#page.first + index;
      row.className =
        !lines || line < lines.first || line > lines.last ? "" : line === lines.first ? "picked" : "within";
    });
    const row = lines && rows[lines.first - this.#page.first];
    if (!row) return;
    const { scrollTop, clientHeight } = this.#element;
    if (row.offsetTop < scrollTop || row.offsetTop + 2 * row.offsetHeight > scrollTop + clientHeight) {
      this.#element.scrollTop = row.offsetTop - clientHeight / 3;
    }
  }
}
