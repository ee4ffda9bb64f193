import { testPrograms } from "./programs.js";

testPrograms("c");
