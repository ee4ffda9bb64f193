import { testFactorisations } from "./factorisations.js";
import { testSingular } from "./singular.js";
import { testSolvers } from "./solvers.js";
import { testTriangles } from "./triangles.js";

testFactorisations("Float64Array");
testSolvers("Float64Array");
testSingular("Float64Array");
testTriangles("Float64Array");
