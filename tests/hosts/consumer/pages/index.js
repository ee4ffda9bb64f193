import * as ferroblas from "ferroblas";
import Head from "next/head";
import { createElement, useEffect } from "react";
import { compute } from "../compute.js";

export const getServerSideProps = () => ({ props: { draw: ferroblas.randomFloat64Array(1, 0, 1, 1)[0] } });

export default function Page({ draw }) {
  useEffect(() => {
    compute(ferroblas).then((report) => Object.assign(globalThis, { report }));
  }, []);
  return createElement(
    "p",
    null,
    draw,
    createElement(Head, null, createElement("link", { rel: "icon", href: "data:," })),
  );
}
