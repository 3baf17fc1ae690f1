// Starts the page. Not a module, so that it can still say what is wrong when opened from disk.

/** @param {string} why */
function giveUp(why) {
  const message = document.querySelector(".loading");
  if (message) message.textContent = `Offerlab cannot start. ${why} Any scenario in the address is untouched.`;
}

// By then the visitor is likely to stay, and may go on to import or to edit with no network.
const ENGINE_DELAY_MILLIS = 10_000;

// A browser may lack service workers, or refuse them. The page then simply needs its network.
async function prepareForNoNetwork() {
  await navigator.serviceWorker.register("./offline.js");
  await new Promise((resolve) => setTimeout(resolve, ENGINE_DELAY_MILLIS));
  (await navigator.serviceWorker.ready).active?.postMessage("keep the engine");
}

if (location.protocol === "file:") {
  giveUp("Browsers do not run it from disk: serve this folder over HTTP, for example with python3 -m http.server.");
} else {
  const started = wasm_bindgen({ module_or_path: document.currentScript?.dataset.wasm ?? "" });
  started.then(prepareForNoNetwork).catch(() => undefined);
  started.catch((/** @type {unknown} */ error) => {
    const advice = error instanceof WebAssembly.CompileError ? "The browser may be too old: it needs WebAssembly with SIMD." : "Check the connection, and reload.";
    giveUp(`Its WebAssembly did not load (${String(error)}). ${advice}`);
  });
}
