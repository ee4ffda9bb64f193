// Mends the places where VitePress's theme misleads a screen reader. The site's tests would notice if a new release undid that.

/** By component: its texts, and what takes their places. @type {Record<string, [RegExp, string][]>} */
const REPAIRS = {
  // What is inside a button or an option is hidden from a screen reader. So the box is a dialog, and each link is itself the option.
  "VPLocalSearchBox.vue": [
    [/role="button".*?aria-haspopup="listbox"/s, 'role="dialog" aria-modal="true"'],
    [/(:id="'localsearch-item-.*?role="option")\s*>\s*<a/s, 'role="none"><a $1'],
    [/<kbd(?=\s+:aria-label)/g, '$& role="img"'],
    [/:aria-label="\[\.\.\.p\.titles.*/, ""],
  ],
  "VPHome.vue": [[/class="VPHome"/, '$& role="main"']],
};

/** @type {import("vitepress").Plugin} */
export const mendRoles = {
  name: "mend-roles",
  enforce: "pre",
  transform(code, file) {
    const repairs = REPAIRS[file.slice(file.lastIndexOf("/") + 1)];
    return repairs?.reduce((text, repair) => text.replace(...repair), code);
  },
};
