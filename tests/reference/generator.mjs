// An instance's random numbers. Saves hold the generator's state, so the sequence is part of the language.

/** PCG32, whose state is the seed until the first number is drawn. */
export class Generator {
  constructor(state) {
    this.state = state;
  }

  /** The next 32 bits. */
  word() {
    this.state = BigInt.asUintN(64, this.state * 6364136223846793005n + 1442695040888963407n);
    const mixed = BigInt.asUintN(32, ((this.state >> 18n) ^ this.state) >> 27n);
    const turn = this.state >> 59n;
    return BigInt.asUintN(32, (mixed >> turn) | (mixed << (32n - turn)));
  }

  /** A number from 0 up to, but not including, 1. */
  fraction() {
    return Number(this.word()) / 2 ** 32;
  }

  /** A value from `a` to `b`, both included. */
  between(type, a, b) {
    if (type === "float") {
      const along = Number(this.word()) / (2 ** 32 - 1);
      return Number(a) * (1 - along) + Number(b) * along;
    }
    const [low, high] = (a < b ? [a, b] : [b, a]).map(BigInt);
    const drawn = low + (((this.word() << 32n) | this.word()) % (high - low + 1n));
    return type === "int" ? Number(drawn) : drawn;
  }
}
