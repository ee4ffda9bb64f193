// Tells one GPU from another, for profiles and reports.

/** @typedef {{ vendor: string, architecture: string, device: string, description: string }} GpuIdentity */

/**
 * What the browser tells of a device's GPU. Any of it may be empty.
 * @param {{ adapterInfo?: Partial<GpuIdentity> }} gpu
 * @returns {GpuIdentity}
 */
export function identityOf(gpu) {
  const { vendor = "", architecture = "", device = "", description = "" } = gpu.adapterInfo ?? {};
  return { vendor, architecture, device, description };
}
