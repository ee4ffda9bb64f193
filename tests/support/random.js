/** A seeded generator (xorshift32), so that a failing case comes back. */
export function seeded(seed) {
  let state = [...String(seed)].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 17) | 1;
  const word = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
  const unit = () => ((word() >>> 5) * 2 ** 26 + (word() >>> 6)) / 2 ** 53;
  return {
    word,
    between: (low, high) => low + unit() * (high - low),
    pick: (choices) => choices[Math.floor(unit() * choices.length)],
  };
}
