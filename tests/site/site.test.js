// One file runs them all, so that the site is built once.

import "./pages.js";
import "./reference.js";
import "./playground.js";
import "./demos.js";
import "./models.js";
