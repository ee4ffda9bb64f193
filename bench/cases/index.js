import { LEVEL1 } from "./level1.js";
import { LEVEL2 } from "./level2.js";
import { PRODUCTS } from "./products.js";
import { RUNTIME } from "./runtime.js";

export const CASES = [...LEVEL1, ...LEVEL2, ...PRODUCTS, ...RUNTIME];
