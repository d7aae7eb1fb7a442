// Freezes every object that an interpreter starts with, or makes only on first use.
(() => {
  const open = [
    globalThis,
    [].values(), ""[Symbol.iterator](), new Map().keys(), new Set().keys(), "".matchAll(/./g),
    function* () {}, async function () {},
  ];
  const seen = new Set();
  while (open.length > 0) {
    const value = open.pop();
    if (Object(value) !== value || seen.has(value)) continue;
    seen.add(value);
    open.push(Object.getPrototypeOf(value));
    for (const key of Reflect.ownKeys(value)) {
      const property = Object.getOwnPropertyDescriptor(value, key);
      open.push(property.value, property.get, property.set);
    }
    Object.freeze(value);
  }
})();
