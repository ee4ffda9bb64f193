import { testFactorisations } from "./factorisations.js";
import { testSolvers } from "./solvers.js";

testFactorisations("Complex64Array");
testSolvers("Complex64Array");
