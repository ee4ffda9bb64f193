/** What a described argument is, in the order of `Class` in src/js/argument.rs. */
export const Kind = Object.freeze({ other: 0, host: 1, vector: 2, matrix: 3, complex: 4 });
