import { testFactorisations } from "./factorisations.js";
import { testSolvers } from "./solvers.js";

testFactorisations("Float32Array");
testSolvers("Float32Array");
