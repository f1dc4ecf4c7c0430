// Arguments: URL, token, file, and "whole", "chunked" or "form". Prints the answer's body.
import { readFileSync } from "node:fs";

const [url, token, file, way] = process.argv.slice(2);
const content = new Blob([readFileSync(file)]);
const form = new FormData();
form.append("file", content);
const body = { whole: content, chunked: content.stream(), form }[way];
const headers = { Authorization: `Bearer ${token}` };
const answer = await fetch(url, { method: "POST", headers, body, duplex: "half" });
console.log(await answer.text());
