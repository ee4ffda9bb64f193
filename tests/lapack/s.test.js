import { testPrograms } from "./programs.js";

testPrograms("s");
