"use strict";

const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
let position = 0;
const next = () => words[position++];
const out = [];

function main() {
  const n = Number(next());
  out.push(n);
}

main();
console.log(out.join("\n"));
