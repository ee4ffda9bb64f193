import { testFactorisations } from "./factorisations.js";
import { testSingular } from "./singular.js";
import { testSolvers } from "./solvers.js";
import { testTriangles } from "./triangles.js";

testFactorisations("Complex64Array");
testSolvers("Complex64Array");
testSingular("Complex64Array");
testTriangles("Complex64Array");
