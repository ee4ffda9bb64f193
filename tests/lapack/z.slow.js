import { testPrograms } from "./programs.js";

testPrograms("z");
