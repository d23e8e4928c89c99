// Libraries that take over typing and dragging.
import IMask from "imask";
import Quill from "quill";
import Sortable from "sortablejs";

document.getElementById("app").innerHTML = `
  <style>.ql-editor { white-space: pre-wrap }</style>
  <div id="editor"><p>Old <b>draft</b></p><p>Second line</p></div>
  <label>Phone <input id="phone"></label>
  <ul id="native" style="line-height: 40px"><li>Ant</li><li>Bee</li><li>Cat</li></ul>
  <ul id="pointer" style="line-height: 40px"><li>Red</li><li>Green</li><li>Blue</li></ul>`;

window.quill = new Quill("#editor");
window.mask = IMask(document.getElementById("phone"), { mask: "(000) 000-0000" });
Sortable.create(document.getElementById("native"));
Sortable.create(document.getElementById("pointer"), { forceFallback: true });
