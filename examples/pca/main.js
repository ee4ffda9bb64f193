// node examples/pca/main.js: finds the ten directions in which 8,000 handwritten digits differ most.

import { cleanup, init } from "ferroblas";
import { array } from "ferroblas/math";
import { loadDigits, PIXELS } from "../digits/data.js";
import { pca } from "./pca.js";

await init();
const { images, labels } = (await loadDigits()).training;
const { shares, coordinates } = pca(array(images, { shape: [labels.length, PIXELS] }), 10);
console.log("Shares of the variance:", (await shares.toArray()).map((share) => share.toFixed(6)).join(" "));
console.log("The first digit:", (await coordinates.row(0).toArray()).map((value) => value.toFixed(4)).join(" "));
cleanup();
