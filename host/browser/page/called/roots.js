/** Hands the nodes' shadow roots over as the hook would have. @param {string} token @param {Node[]} nodes */
export function revealRoots(token, ...nodes) {
  const around = (/** @type {Node} */ root) =>
    new StaticRange({ startContainer: root, startOffset: 0, endContainer: root, endOffset: 0 });
  CSS.highlights.set(token, new Highlight(...nodes.map((node) => around(node.getRootNode()))));
  performance.dispatchEvent(new Event(`${token}root`));
}
