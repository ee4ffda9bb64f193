import { testPrograms } from "./programs.js";

testPrograms("d");
