// VitePress's own theme without its fonts, and the components for our pages.

import { withBase } from "vitepress";
import Theme from "vitepress/theme-without-fonts";
import { defineComponent, h, onMounted, onUnmounted, ref } from "vue";
import { DEMOS } from "../../demos/list.js";
import { openDemo } from "../../demos/open.js";
import "./style.css";
import "./tables.css";
import "./demos.css";

/** One for each theme. style.css hides the other, so the browser does not fetch it. @type {(name: string, alt: string) => any[]} */
const picturesOf = (name, alt) =>
  ["light", "dark"].map((look) =>
    h("img", { class: `when-${look}`, loading: "lazy", alt, src: withBase(`/pictures/${name}-${look}.webp`) }),
  );

/** Wraps a demo's form. The form is plain HTML that Vue never redraws, so the demo's script may change it. */
const Demo = defineComponent({
  props: { name: { type: String, required: true } },
  setup({ name }, { slots }) {
    const [section, leaving, { title, summary, needsGpu }] = [ref(), new AbortController(), DEMOS[name]];
    onMounted(() => openDemo(name, section.value, leaving.signal));
    onUnmounted(() => leaving.abort());
    return () =>
      h("section", { class: "demo", ref: section }, [
        h("p", { class: "notice", role: "alert", hidden: true }),
        (summary || needsGpu) && h("div", { class: "still" }, picturesOf(name, `A picture of the demo: ${title}`)),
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
        ? h("a", { href: withBase(`/${name}.html`) }, [...picturesOf(name, ""), h("strong", title), h("span", summary)])
        : [],
    ),
  );

/** Under an example of the reference. @param {{ address: string }} props */
const Playable = ({ address }) =>
  h("p", h("a", { href: `${withBase("/playground.html")}#${address}` }, "Open it in the playground"));
Playable.props = ["address"];

const missing = () =>
  h("main", { class: "vp-doc missing" }, [
    h("h1", "There is no such page"),
    h("p", h("a", { href: withBase("/") }, "Go to the front page")),
  ]);

/** @type {import("vitepress").Theme} */
export default {
  extends: Theme,
  Layout: () => h(Theme.Layout, null, { "not-found": missing }),
  enhanceApp({ app }) {
    app.component("Demo", Demo).component("Gallery", Gallery).component("Playable", Playable);
  },
};
