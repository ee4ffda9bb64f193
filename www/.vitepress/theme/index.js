// VitePress's own theme without its fonts, and two components for our pages.

import { withBase } from "vitepress";
import Theme from "vitepress/theme-without-fonts";
import { defineComponent, h, onMounted, onUnmounted, ref } from "vue";
import { DEMOS } from "../../demos/list.js";
import { openDemo } from "../../demos/open.js";
import "./style.css";
import "./demos.css";

const pictureOf = (/** @type {string} */ name) => withBase(`/pictures/${name}.webp`);

/** Wraps a demo's form. The form is plain HTML that Vue never redraws, so the demo's script may change it. */
const Demo = defineComponent({
  props: { name: { type: String, required: true } },
  setup({ name }, { slots }) {
    const [section, leaving, { title, summary }] = [ref(), new AbortController(), DEMOS[name]];
    onMounted(() => openDemo(name, section.value, leaving.signal));
    onUnmounted(() => leaving.abort());
    const still = { class: "still", src: pictureOf(name), alt: `A picture of the demo: ${title}`, loading: "lazy" };
    return () =>
      h("section", { class: "demo", ref: section }, [
        h("p", { class: "notice", role: "alert", hidden: true }),
        summary && h("img", still),
        slots.default?.(),
        h("p", { class: "about" }, [
          h("a", { href: withBase(`/source/${name}.html`) }, "Read this page's source"),
          h("span", { class: "adapter" }),
        ]),
      ]);
  },
});

const Gallery = () =>
  h(
    "div",
    { class: "gallery" },
    Object.entries(DEMOS).flatMap(([name, { title, summary }]) =>
      summary
        ? h("a", { href: withBase(`/${name}.html`) }, [
            h("img", { src: pictureOf(name), alt: "", loading: "lazy" }),
            h("strong", title),
            h("span", summary),
          ])
        : [],
    ),
  );

/** @type {import("vitepress").Theme} */
export default {
  extends: Theme,
  enhanceApp({ app }) {
    app.component("Demo", Demo).component("Gallery", Gallery);
  },
};
