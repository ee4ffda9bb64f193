// CodeMirror, set up for JavaScript.

import { javascript } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

/** @type {(parent: HTMLElement, events: { onRun(): void, onChange(): void }) => { text(): string, show(code: string): void, destroy(): void }} */
export function createEditor(parent, { onRun, onChange }) {
  function run() {
    onRun();
    return true;
  }
  const extensions = [
    keymap.of([{ key: "Mod-Enter", run }]),
    basicSetup,
    javascript(),
    EditorView.lineWrapping,
    // Classes in place of colours, so that demos.css can follow the site's light and dark.
    syntaxHighlighting(classHighlighter),
    EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
  ];
  const view = new EditorView({ parent });
  return {
    text: () => view.state.doc.toString(),
    show: (doc) => view.setState(EditorState.create({ doc, extensions })),
    destroy: () => view.destroy(),
  };
}
