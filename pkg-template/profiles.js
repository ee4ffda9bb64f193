// A tuning profile as users store it: the numbers of src/tuning/profile.rs, their version, and the GPU that they suit.

import { contextOf } from "./contexts.js";
import { loadCore } from "./core.js";
import { invalid, summary } from "./errors.js";
import { checkedFields, profileVersion } from "./generated/core.js";
import { identityOf } from "./identity.js";

/**
 * What `tune` has measured, as plain data for `JSON.stringify`: its `version`, the `gpu` that it is for, and numbers
 * that belong to that version.
 * @typedef {{ version: number, gpu: import("./identity.js").GpuIdentity } & Record<string, unknown>} Profile
 */

/** @typedef {Record<string, number>} Fields */

/** @type {(device: GPUDevice, fields: Fields) => Profile} */
export const storedProfile = (device, fields) => ({ version: profileVersion(), gpu: identityOf(device), ...fields });

/** @param {string} reason */
const ignore = (reason) => console.warn(`ferroblas: the profile is ignored, since ${reason}. Run tune() again.`);

/** @param {Record<string, string>} gpu */
const nameOf = (gpu) => Object.values(gpu).filter(Boolean).join(" ") || "unnamed";

/**
 * Each step takes a profile to the next version, from the first. Fields that the last version lacks are not read.
 * @type {((profile: Profile) => Profile)[]}
 */
const MIGRATIONS = [
  (profile) => {
    // This was a limit of the method for f64, and no measurement.
    const lowered = (/** @type {unknown} */ least) => (least === 64 ? 16 : least);
    const { digits_from_side: side, digits_from_depth: depth } = profile;
    return { ...profile, digits_from_side: lowered(side), digits_from_depth: lowered(depth) };
  },
];

/**
 * Throws if the profile is malformed. Otherwise it returns a function that gives it to a device, if it suits that.
 * @param {any} profile
 * @returns {(device: GPUDevice) => void}
 */
export function readProfile(profile) {
  if (typeof profile !== "object" || Array.isArray(profile)) {
    const advice = typeof profile === "string" ? "; parse stored text with JSON.parse" : "";
    throw invalid(`profile must be an object from tune(); received ${summary(profile)}${advice}`);
  }
  const { version, gpu } = profile;
  if (!Number.isInteger(version) || version < 1)
    throw invalid(`profile.version must be a positive integer; received ${summary(version)}`);
  loadCore();
  // Nothing else can be assumed of a later version.
  if (version > profileVersion()) return () => ignore(`its version is ${version}, and not ${profileVersion()}`);

  const theirs = identityOf({ adapterInfo: gpu });
  for (const name of Object.keys(theirs)) {
    if (typeof gpu?.[name] !== "string")
      throw invalid(`profile.gpu.${name} must be a string; received ${summary(gpu?.[name])}`);
  }
  const fields = checkedFields(MIGRATIONS.slice(version - 1).reduce((older, step) => step(older), profile));
  return (device) => {
    const ours = identityOf(device);
    if (JSON.stringify(ours) === JSON.stringify(theirs)) contextOf(device).useProfile(fields);
    else ignore(`it is for another GPU (${nameOf(theirs)}) than this one (${nameOf(ours)})`);
  };
}
