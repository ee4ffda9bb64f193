/** What an argument is, in the order of `Class` in src/js/argument.rs. */
export const Kind = Object.freeze({
  other: 0,
  absent: 1,
  number: 2,
  flag: 3,
  word: 4,
  complex: 5,
  host: 6,
  vector: 7,
  matrix: 8,
  list: 9,
});
