// Exact fractions, time in flicks, and the way numbers are printed.

export const MILLISECOND = 705600n;
export const SECOND = 1000n * MILLISECOND;

// A float that scales time is first rounded to a multiple of one over this.
export const SCALE_STEPS = 705600n;

function floorDivide(a, b) {
  const quotient = a / b;
  return a % b !== 0n && a < 0n !== b < 0n ? quotient - 1n : quotient;
}

/** It has the sign of `b`. */
function greatestDivisor(a, b) {
  let divisor = b;
  for (let rest = a % b; rest !== 0n;) {
    const next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return divisor < 0n === b < 0n ? divisor : -divisor;
}

export const floorModulo = (a, b) => a - b * floorDivide(a, b);
export const least = (a, b) => (b < a ? b : a);
export const greatest = (a, b) => (b > a ? b : a);

export class Fraction {
  constructor(top, bottom = 1n) {
    const divisor = bottom === 1n ? 1n : greatestDivisor(top, bottom);
    this.top = divisor === 1n ? top : top / divisor;
    this.bottom = divisor === 1n ? bottom : bottom / divisor;
  }

  /** The exact value of a Fraction, a BigInt or a finite Number. */
  static of(value) {
    if (value instanceof Fraction) return value;
    let bottom = 1n;
    for (; typeof value === "number" && !Number.isInteger(value); value *= 2) bottom *= 2n;
    return new Fraction(BigInt(value), bottom);
  }

  plus(value) {
    const other = Fraction.of(value);
    return new Fraction(this.top * other.bottom + other.top * this.bottom, this.bottom * other.bottom);
  }

  minus(value) {
    const other = Fraction.of(value);
    return new Fraction(this.top * other.bottom - other.top * this.bottom, this.bottom * other.bottom);
  }

  times(value) {
    const other = Fraction.of(value);
    return new Fraction(this.top * other.top, this.bottom * other.bottom);
  }

  over(value) {
    const other = Fraction.of(value);
    return new Fraction(this.top * other.bottom, this.bottom * other.top);
  }

  isBelow(value) {
    const other = Fraction.of(value);
    return this.top * other.bottom < other.top * this.bottom;
  }

  floor() {
    return floorDivide(this.top, this.bottom);
  }

  ceiling() {
    return -floorDivide(-this.top, this.bottom);
  }

  /** Halves round up. */
  round() {
    return floorDivide(2n * this.top + this.bottom, 2n * this.bottom);
  }

  toNumber() {
    return Number(this.top) / Number(this.bottom);
  }

  /** The nearest binary32. An inexact quotient gets an odd last bit, so that it is not rounded twice. */
  toFloat() {
    const size = this.top < 0n ? -this.top : this.top;
    const shift = 40 - size.toString(2).length + this.bottom.toString(2).length;
    const scaled = new Fraction(size, this.bottom).times(2 ** shift);
    const bits = scaled.floor() | (scaled.bottom === 1n ? 0n : 1n);
    return Math.fround(Number(this.top < 0n ? -bits : bits) / 2 ** shift);
  }
}

export const asTimeScale = (value) => new Fraction(Fraction.of(value).times(SCALE_STEPS).round(), SCALE_STEPS);

/** A rate is rounded by its size, so that playing backward is as fast as playing forward. */
export function asRate(value) {
  const sign = Fraction.of(value).top < 0n ? -1n : 1n;
  return asTimeScale(Fraction.of(value).times(sign)).times(sign);
}

export const scaleDuration = (duration, factor) => asTimeScale(factor).times(duration).round();

export function threeDecimals(value) {
  const thousandths = Fraction.of(value).times(1000n).round();
  const digits = String(thousandths < 0n ? -thousandths : thousandths).padStart(4, "0");
  return `${thousandths < 0n ? "-" : ""}${digits.slice(0, -3)}.${digits.slice(-3)}`;
}

export const milliseconds = (flicks) => threeDecimals(Fraction.of(flicks).over(MILLISECOND));

const withoutTrailingZeros = (text) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);

export const durationText = (flicks) => `${withoutTrailingZeros(milliseconds(flicks))}ms`;

/** C's `%g`, which rounds halves to even where JavaScript rounds them up. */
export function floatText(value) {
  if (value === 0) return "0";
  const isHalfAboveEven = /^-?\d\.\d{4}[02468]50*e/.test(value.toExponential(60));
  const [digits, power] = (isHalfAboveEven ? value * (1 - 1e-12) : value).toExponential(5).split("e");
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 6) return withoutTrailingZeros(Number(`${digits}e${power}`).toFixed(5 - exponent));
  return `${withoutTrailingZeros(digits)}e${power[0]}${power.slice(1).padStart(2, "0")}`;
}
