import { testFactorisations } from "./factorisations.js";
import { testSingular } from "./singular.js";
import { testSolvers } from "./solvers.js";
import { testTriangles } from "./triangles.js";

testFactorisations("Complex32Array");
testSolvers("Complex32Array");
testSingular("Complex32Array");
testTriangles("Complex32Array");
