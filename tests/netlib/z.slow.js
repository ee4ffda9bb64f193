import { testPrograms } from "./bridge.js";

testPrograms("z");
