// Makes the doc comments that tsc copies from JavaScript fit for an editor's tooltip, and for the reference.

export const COMMENT = /^ *\/\*\*(.*?)\*\/\n/gms;
/** These say only what the declaration itself does. */
const ABOUT_TYPES = /^@(type|typedef|template|overload|import|extends|readonly|property|satisfies)\b/;
/** A type in braces, which may hold braces three deep. */
const TYPE = /(?<=^@(?:param|returns|typedef)) \{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/;
const WITHOUT_TEXT = /^@(param \S+|returns)$/;

/**
 * The text before the tags, and then each tag with its own.
 * @param {string} comment Without the marks that open and close it.
 */
export const partsOf = (comment) =>
  comment
    .replace(/^(?: *\*)? ?/gm, "")
    .split(/^(?=@)/m)
    .map((part) => part.trim())
    .filter(Boolean);

export const quoted = (/** @type {string} */ name) => `\`${name}\``;

/** @param {string[]} parts */
export const commentWith = (parts) =>
  parts.length > 0 ? `/**\n${parts.join("\n").replace(/^/gm, " * ").replace(/ $/gm, "")}\n */\n` : "";

/** @type {(comment: string) => string[]} */
const untyped = (comment) => partsOf(comment).map((part) => part.replace(TYPE, ""));

/** @type {(parts: string[]) => string} */
const withoutTypes = (parts) =>
  commentWith(parts.filter((part) => !ABOUT_TYPES.test(part) && !WITHOUT_TEXT.test(part)));

/** @type {(parts: string[]) => string | undefined} */
const typedefIn = (parts) => parts.map((part) => /^@typedef\s+(\w+)/.exec(part)?.[1]).find(Boolean);

/**
 * @param {string} declarations The text of a .d.ts file.
 * @param {string} source That of the JavaScript which it is from, since tsc drops or misplaces the comment of a `@typedef`.
 */
export function tidied(declarations, source) {
  const comments = [...source.matchAll(COMMENT)].map(([, comment]) => untyped(comment));
  const ofTypes = new Map(comments.map((parts) => [typedefIn(parts), withoutTypes(parts)]));
  const plain = declarations.replace(COMMENT, (_, comment) =>
    typedefIn(untyped(comment)) ? "" : withoutTypes(untyped(comment)),
  );
  const commentOf = (/** @type {string} */ name) =>
    new RegExp(`/\\*\\*\\n(?: \\*(?!/).*\\n)* \\*/\\n(?=export declare const ${name}\\b)`).exec(plain)?.[0] ?? "";
  return (
    plain
      // JavaScript can pass a type on only as an alias, which would not have the original's comment.
      .replace(
        /^export type (\w+)(?:<.*>)? = import\(("[^"]+")\)\.\1(?:<.*>)?;$/gm,
        "import type { $1 } from $2;\nexport type { $1 };",
      )
      .replace(/^(?=export type (\w+))/gm, (_, name) => ofTypes.get(name) ?? "")
      .replace(/\/\*\*\n \* \{@inheritDoc (\w+)\}\n \*\/\n/g, (_, name) => commentOf(name))
  );
}
