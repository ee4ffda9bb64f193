// Statistics of each column
import { init } from "ferroblas";
import { argmax, array, mean, std } from "ferroblas/math";

await init();
// A row for each person: height and weight
const people = array([160, 60, 180, 50, 170, 70], { shape: [3, 2] });

console.log(await mean(people, { axis: 0 }).toArray()); // → [170, 60]
console.log(await std(people, { axis: 0, ddof: 1 }).toArray()); // → [10, 10]
console.log(await argmax(people, { axis: 0 }).toArray()); // → [1, 2]
