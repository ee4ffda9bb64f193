import { ARRAYS } from "./arrays.js";
import { DECODER } from "./decoder.js";
import { DOUBLES } from "./doubles.js";
import { ENCODER } from "./encoder.js";
import { GPT } from "./gpt.js";
import { GRADIENTS } from "./gradients.js";
import { LEVEL1 } from "./level1.js";
import { LEVEL2 } from "./level2.js";
import { LEVEL3 } from "./level3.js";
import { LINALG } from "./linalg.js";
import { MATH } from "./math.js";
import { NN } from "./nn.js";
import { PROCESSOR } from "./processor.js";
import { PRODUCTS } from "./products.js";
import { ROUND_TRIPS } from "./round-trips.js";
import { RUNTIME } from "./runtime.js";
import { SHAPES } from "./shapes.js";
import { SIGNALS } from "./signals.js";
import { SPARSE } from "./sparse.js";
import { STREAMS } from "./streams.js";
import { TABLES } from "./tables.js";
import { TRAINING } from "./training.js";
import { TRANSFERS } from "./transfers.js";

/** A case comes after any that its targets name. Transfers are last, since they slow what follows. */
export const CASES = [
  ...LEVEL1,
  ...LEVEL2,
  ...STREAMS,
  ...PRODUCTS,
  ...LEVEL3,
  ...DOUBLES,
  ...LINALG,
  ...TABLES,
  ...NN,
  ...SHAPES,
  ...MATH,
  ...ARRAYS,
  ...SIGNALS,
  ...SPARSE,
  ...TRAINING,
  ...DECODER,
  ...ENCODER,
  ...GPT,
  ...GRADIENTS,
  ...RUNTIME,
  ...PROCESSOR,
  ...ROUND_TRIPS,
  ...TRANSFERS,
];
