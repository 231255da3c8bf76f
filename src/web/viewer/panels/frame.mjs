// What surrounds the panels: the colours, and the tabs that choose a panel on a narrow screen.
import { byId, setText } from "../dom.mjs";

export function connectTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (/** @type {boolean} */ isDark) => {
    root.classList.toggle("dark", isDark);
    setText(byId("theme"), isDark ? "Light" : "Dark");
  };
  byId("theme").onclick = () => choose(!root.classList.contains("dark"));
  system.onchange = () => choose(system.matches);
  choose(system.matches);
}

/** @param {() => void} redraw */
export function connectTabs(redraw) {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  for (const tab of tabs) {
    tab.onclick = () => {
      document.body.dataset.tab = tab.value;
      for (const other of tabs) other.ariaPressed = String(other === tab);
      redraw();
    };
  }
}
