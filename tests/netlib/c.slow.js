import { testPrograms } from "./bridge.js";

testPrograms("c");
