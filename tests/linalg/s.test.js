import { testFactorisations } from "./factorisations.js";
import { testSingular } from "./singular.js";
import { testSolvers } from "./solvers.js";
import { testTriangles } from "./triangles.js";

testFactorisations("Float32Array");
testSolvers("Float32Array");
testSingular("Float32Array");
testTriangles("Float32Array");
