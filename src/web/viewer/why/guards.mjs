// Evaluates a guard term by term on an instance, to say which parts of it are false.
import { flicksOf, formatValue, SECOND } from "../record/trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Term, ViewerData } from "../data.d.mts" */

/** One of the runtime's instructions of arithmetic. @typedef {(opcode: number, ...cells: bigint[]) => bigint} Apply */

const floatBits = new DataView(new ArrayBuffer(4));

export class GuardReader {
  #data;
  #hero;
  #apply;
  #args;
  /** @type {Map<number, bigint>} */
  #cells = new Map();

  /**
   * It remembers what it has read, so it serves for one moment.
   * @param {ViewerData} data @param {Stance.Instance} hero @param {Apply} apply
   * @param {Stance.Value[]} args Those of the event.
   */
  constructor(data, hero, apply, args = []) {
    this.#data = data;
    this.#hero = hero;
    this.#apply = apply;
    this.#args = args;
  }

  /** @param {Term} leaf @returns {Stance.Value} */
  #read({ query, name = "", layer, state = 0, parameter = 0 }) {
    const hero = this.#hero;
    if (query === "in" || query === "elapsed") return hero[query](hero.group.chart.states[state]);
    if (query === "during") return hero.during(name, layer);
    return query ? hero[query](name) : this.#args[parameter];
  }

  /** A value as the instructions take it: see src/table/opcodes.h. @param {Term} term @param {Stance.Value} value */
  #toCell({ type, enumeration = 0 }, value) {
    if (type === "enum") return BigInt(this.#data.enums[enumeration].indexOf(String(value)));
    if (type !== "float") return BigInt(type === "duration" ? flicksOf(Number(value)) : value);
    floatBits.setFloat32(0, Number(value));
    return BigInt(floatBits.getUint32(0));
  }

  /** @param {number} number */
  #show(number) {
    const { type, enumeration = 0 } = this.#data.terms[number];
    const cell = Number(this.#evaluate(number));
    floatBits.setUint32(0, cell);
    const values = { bool: cell !== 0, int: cell, float: floatBits.getFloat32(0), duration: cell / SECOND };
    return formatValue({ type }, type === "enum" ? this.#data.enums[enumeration][cell] : values[type]);
  }

  /** @param {Term} term */
  #compute(term) {
    const { cell, operands, opcodes = [] } = term;
    if (!operands) return cell === undefined ? this.#toCell(term, this.#read(term)) : BigInt(cell);
    const cells = operands.map((operand) => this.#evaluate(operand));
    if (opcodes.length === 1) return this.#apply(opcodes[0], cells[0], cells[1] ?? 0n, cells[2] ?? 0n);
    return cells.reduce((result, next, index) => this.#apply(opcodes[index - 1], result, next, 0n));
  }

  /** @param {number} number @returns {bigint} */
  #evaluate(number) {
    const cell = this.#cells.get(number) ?? this.#compute(this.#data.terms[number]);
    this.#cells.set(number, cell);
    return cell;
  }

  /** The names and queries in a term. @param {number} number @returns {number[]} */
  #leavesOf(number) {
    const { operands, cell } = this.#data.terms[number];
    return operands?.flatMap((operand) => this.#leavesOf(operand)) ?? (cell === undefined ? [number] : []);
  }

  /**
   * A sentence for each smallest part of a guard that keeps it from having the wanted value; none if it has that.
   * @param {number} number @returns {string[]}
   */
  obstacles(number, wanted = true) {
    if ((this.#evaluate(number) !== 0n) === wanted) return [];
    const { terms } = this.#data;
    const { text, alias, logic, operands } = terms[number];
    const named = (/** @type {string} */ sentence) => (alias ? `${alias}: ${sentence}` : sentence);
    if (!operands) return [named(`${text} is ${!wanted}`)];
    if (logic) return operands.flatMap((part) => this.obstacles(part, wanted === (logic !== "not"))).map(named);
    const values = new Set(this.#leavesOf(number).map((leaf) => `${terms[leaf].text} is ${this.#show(leaf)}`));
    return [named(`${text} is ${!wanted} (${[...values].join(", ")})`)];
  }
}
