// The shape of what src/js/signature.rs says about the core.

/**
 * @typedef {"written" | "host" | "listed" | "optional" | "named"} Property
 * @typedef {{ name: string, kind: string, values: string[], result?: string } & Record<Property, boolean>} Parameter
 * @typedef {{ name: string, doc: string, level: number, id: number, params: Parameter[] }} Signature
 * @typedef {{ code: number, name: string, shortName: string, bits: number, parts?: string, block?: number[] }} ElementType
 * @typedef {{ words: string[], kinds: string[], elementTypes: ElementType[], primitives: { name: string, id: number, params: string[] }[],
 *   steps: [string, number][] }
 *   & Record<"routines" | "lapack" | "operations" | "trials", Signature[]>} Signatures
 */

export {};
