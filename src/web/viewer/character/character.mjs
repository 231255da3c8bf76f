// The panel that shows the character in its pose, with the windows that are open.
import { byId, html, setText } from "../dom.mjs";
import { dataOf } from "../versions.mjs";
import { Ground } from "./ground.mjs";
import { openSprites } from "./sprites.mjs";
/** @import { ViewerData } from "../data.d.mts" */
/** @import { Session } from "../record/session.mjs" */
/** @import { LayerModes, Stage } from "./stage.d.mts" */

/** @param {ViewerData} data @returns {Promise<Stage>} */
function openStage(data) {
  /** @type {typeof import("./model.mjs")} */
  const bundle = /** @type {any} */ (globalThis).stanceModel;
  return data.art.some(({ format }) => format === "gltf") ? bundle.openModel(data) : openSprites(data);
}

/** What a stage is made from, so that an edit which leaves that alone keeps the camera. @param {ViewerData} data */
function artOf({ art, clips }) {
  return JSON.stringify([art, clips.map(({ name, art: file, animation, root }) => [name, file, animation, root])]);
}

export class Character {
  #session;
  #ground = new Ground();
  /** A chart does not say which bones a layer moves, so the user does. @type {LayerModes} */
  #layerModes = new Map();
  /** @type {ViewerData | undefined} */
  #data;
  #art = "";
  /** @type {Stage | undefined} */
  #stage;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    byId("enlarge").onclick = () => {
      byId("enlarge").ariaPressed = String(document.body.classList.toggle("character-large"));
      dispatchEvent(new Event("resize"));
    };
  }

  /** @param {string} layer @param {Stage} stage */
  #layerChoice(layer, stage) {
    const modes = [{}, { additive: true }, ...stage.bones.map((mask) => ({ mask }))];
    const words = ["whole body", "additive", ...stage.bones.map((bone) => `from ${bone}`)];
    const list = html(
      "select",
      { "aria-label": `${layer} moves` },
      words.map((text) => html("option", {}, [text])),
    );
    const chosen = JSON.stringify(this.#layerModes.get(layer));
    list.selectedIndex = Math.max(
      modes.findIndex((mode) => JSON.stringify(mode) === chosen),
      0,
    );
    this.#layerModes.set(layer, modes[list.selectedIndex]);
    list.onchange = () => {
      stage.setLayers?.(this.#layerModes.set(layer, modes[list.selectedIndex]));
      this.draw();
    };
    return html("label", {}, [layer, list]);
  }

  /** @param {Stage} stage */
  #listLayers(stage) {
    const { layers } = this.#session.chart;
    const upper = stage.setLayers ? layers.slice(1) : [];
    byId("layer-modes").replaceChildren(...upper.map((layer) => this.#layerChoice(layer, stage)));
    this.#layerModes = new Map([...this.#layerModes].filter(([layer]) => upper.includes(layer)));
    stage.setLayers?.(this.#layerModes);
  }

  /** @param {ViewerData} data */
  async #open(data) {
    const art = artOf(data);
    if (art === this.#art) return this.#stage && this.#listLayers(this.#stage);
    this.#art = art;
    const troubles = data.art.flatMap(({ trouble }) => trouble ?? []);
    const stage = await openStage(data).catch(({ message }) => void (troubles.length || troubles.push(message)));
    if (art !== this.#art) return stage?.dispose?.();
    this.#stage?.dispose?.();
    this.#stage = stage;
    setText(byId("art-trouble"), troubles.join("\n"));
    byId("stage").replaceChildren(stage?.canvas ?? "");
    if (stage) this.#listLayers(stage);
    this.draw();
  }

  draw() {
    const { hero, chart, isDespawned } = this.#session;
    const data = dataOf(chart);
    document.body.classList.toggle("has-art", data.art.length > 0);
    if (!data.art.length) return;
    if (data !== this.#data) this.#open((this.#data = data));
    const open = chart.windows.filter((name) => !isDespawned && hero.during(name));
    byId("open-windows").replaceChildren(...open.map((name) => html("span", {}, [name])));
    const { clientWidth, clientHeight } = byId("stage");
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
    const place = this.#ground.placeAt(this.#session);
    this.#stage?.draw({ pose: isDespawned ? [] : hero.pose(), place, width, height });
  }
}
