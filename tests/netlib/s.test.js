import { testPrograms } from "./bridge.js";

testPrograms("s");
