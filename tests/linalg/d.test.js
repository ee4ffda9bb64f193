import { testFactorisations } from "./factorisations.js";
import { testSolvers } from "./solvers.js";

testFactorisations("Float64Array");
testSolvers("Float64Array");
