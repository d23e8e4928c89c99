// Image maps. Their areas have no box, and show only as parts of an image.

/** @param {HTMLImageElement} image */
export function areasOf(image) {
  const root = /** @type {Document | ShadowRoot} */ (image.getRootNode());
  const name = image.useMap.split("#")[1];
  const map = name && [...root.querySelectorAll("map")].find((each) => each.name === name || each.id === name);
  return map ? [...map.querySelectorAll("area")] : [];
}

/** @param {HTMLAreaElement} area */
export function imageOf(area) {
  const root = /** @type {Document | ShadowRoot} */ (area.getRootNode());
  return [...root.querySelectorAll("img")].find((image) => areasOf(image).includes(area) && image.checkVisibility());
}

/** The rectangle around an area's shape. @param {HTMLAreaElement} area */
export function boundsOf(area) {
  const image = imageOf(area)?.getBoundingClientRect() ?? new DOMRect();
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return image;
  const [xs, ys] = [corners.filter((_, index) => index % 2 === 0), corners.filter((_, index) => index % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
