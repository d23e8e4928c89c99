// Code editors, which close brackets and indent as keys are pressed.
import { basicSetup, EditorView } from "codemirror";
import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";

const parent = document.getElementById("app");
const five = CodeMirror(parent, { value: "old", autoCloseBrackets: true, screenReaderLabel: "Five" });
const label = EditorView.contentAttributes.of({ "aria-label": "Six" });
const six = new EditorView({ parent, doc: "old", extensions: [basicSetup, label] });

window.code = { Five: () => five.getValue(), Six: () => six.state.doc.toString() };
