// Which device each file of tests runs on. One that is not named here runs twice: on a GPU, and on the processor.

/** These are about what only a GPU has, or they choose their own devices. */
const NOT_ON_PROCESSOR = [
  /^(hosts|portability|processor|site|trials)\//,
  /^api\/(compatibility|compiling|failures|interim|lifecycle|own-kernels|runtime|sliced|submits|temporaries|tune|variants)\./,
  /^(linalg\/detours|reference\/complete|weights\/large|(lapack|netlib)\/broken)\./,
];

/** These test what is composed of primitives that have their own tests. On a GPU they would spend minutes on compiling. */
const COMPOSED = [
  /^grad\/(arrays|linalg|minimize|programs|spectra)\./,
  /^examples\/(linalg|math|signals)\./,
  /^(math\/how-to|reference\/failures|sparse\/(eigsh|examples))\./,
];

/** @type {(patterns: RegExp[], file: string) => boolean} */
const isAmong = (patterns, file) =>
  patterns.some((pattern) => pattern.test(file.replaceAll("\\", "/").replace(/^.*tests\//, "")));

/** @param {string[]} files */
export const onProcessor = (files) => files.filter((file) => !isAmong(NOT_ON_PROCESSOR, file));

/** With `all`, the composed ones too. @type {(files: string[], all: boolean) => string[]} */
export const onGpu = (files, all) => files.filter((file) => all || !isAmong(COMPOSED, file));
