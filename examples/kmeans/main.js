// node examples/kmeans/main.js: sorts 8,000 handwritten digits into ten clusters, without their labels.

import { cleanup, init } from "ferroblas";
import { arange, argmax, array, expr, matmul, max, sum, take } from "ferroblas/math";
import { loadDigits, PIXELS } from "../digits/data.js";
import { kmeans } from "./kmeans.js";

await init();
const { images, labels } = (await loadDigits()).training;
const [n, k] = [labels.length, 10];
const points = array(images, { shape: [n, PIXELS] });
const centres = take(points, arange(0, n, n / k), { axis: 0 });
const clusters = kmeans(points, centres, 20);

// How many of each digit are in each cluster.
const table = matmul(
  expr`${clusters} == ${arange(k).slice`:, None`}`,
  expr`${array(labels, { shape: [n, 1] })} == ${arange(10)}`,
);
console.log("The commonest digit of each cluster:", (await argmax(table, { axis: 1 }).toArray()).join(" "));
console.log("The digits that are in such a cluster:", await sum(max(table, { axis: 1 })).item(), "of", n);
cleanup();
