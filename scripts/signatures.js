// The shape of what src/js/gpu/signature.rs says about the core.

/**
 * @typedef {"written" | "host" | "listed" | "optional" | "named"} Property
 * @typedef {{ name: string, kind: string, values: string[], result?: string } & Record<Property, boolean>} Parameter
 * @typedef {{ name: string, doc: string, level: number, id: number, params: Parameter[] }} Signature
 * @typedef {{ code: number, name: string, shortName: string, bits: number, parts?: string, block?: number[] }} ElementType
 * @typedef {{ name: string, id: number, params: string[], results: number[], derivative: { none?: string } }} Primitive
 * @typedef {{ words: string[], kinds: string[], elementTypes: ElementType[], primitives: Primitive[],
 *   steps: [string, number][] }
 *   & Record<"routines" | "lapack" | "operations" | "trials", Signature[]>} Signatures
 */

export {};
