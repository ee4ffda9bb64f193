import { MIXED, testProgram } from "./programs.js";

testProgram("mixed precision", MIXED, 2, /^ds..sv$/);
