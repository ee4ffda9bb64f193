import { testPrograms } from "./bridge.js";

testPrograms("d");
