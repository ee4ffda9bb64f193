import { readFileSync } from "node:fs";

/** What the core declares; see src/js/gpu/signature.rs. */
export const SIGNATURES = JSON.parse(readFileSync(new URL("../../target/signatures.json", import.meta.url)));
