import { testFactorisations } from "./factorisations.js";
import { testSolvers } from "./solvers.js";

testFactorisations("Complex32Array");
testSolvers("Complex32Array");
