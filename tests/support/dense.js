// The oracle: dense complex matrices in plain f64. Each element also carries the sum of the
// magnitudes of its terms, and a matrix their count, which together bound a rounding error.

export class Dense {
  /** `element(i, j)` gives [re, im], and optionally the magnitude. */
  constructor(rows, cols, element, terms = 0) {
    Object.assign(this, { rows, cols, terms });
    [this.re, this.im, this.size] = [0, 1, 2].map(() => new Float64Array(rows * cols));
    for (let i = 0, at = 0; i < rows; i++) {
      for (let j = 0; j < cols; j++, at++) {
        const [re, im, size = Math.abs(re) + Math.abs(im)] = element(i, j);
        this.re[at] = re;
        this.im[at] = im;
        this.size[at] = size;
      }
    }
  }

  at(i, j) {
    const at = i * this.cols + j;
    return [this.re[at], this.im[at], this.size[at]];
  }

  map(change, terms = this.terms) {
    return new Dense(this.rows, this.cols, (i, j) => change(this.at(i, j), i, j), terms);
  }

  get T() {
    return new Dense(this.cols, this.rows, (i, j) => this.at(j, i), this.terms);
  }

  get conj() {
    return this.map(([re, im, size]) => [re, -im, size]);
  }

  get H() {
    return this.T.conj;
  }

  op(trans) {
    if (trans === "no-transpose") return this;
    return trans === "transpose" ? this.T : this.H;
  }

  /** A zero factor hides what the matrix holds, as in BLAS. */
  times([a, b]) {
    if (a === 0 && b === 0) return this.map(() => [0, 0]);
    const scaled = ([re, im, size]) => [a * re - b * im, a * im + b * re, (Math.abs(a) + Math.abs(b)) * size];
    return this.map(scaled, this.terms + 1);
  }

  plus(other) {
    const sum = (own, i, j) => other.at(i, j).map((part, index) => part + own[index]);
    return this.map(sum, Math.max(this.terms, other.terms, 1));
  }

  dot(other) {
    const element = (i, j) => {
      let [re, im, size] = [0, 0, 0];
      for (let k = 0, a = i * this.cols, b = j; k < this.cols; k++, a++, b += other.cols) {
        re += this.re[a] * other.re[b] - this.im[a] * other.im[b];
        im += this.re[a] * other.im[b] + this.im[a] * other.re[b];
        size += this.size[a] * other.size[b];
      }
      return [re, im, size];
    };
    return new Dense(this.rows, other.cols, element, this.cols + this.terms + other.terms);
  }
}
