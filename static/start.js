// Starts the page. Not a module, so that it can still say what is wrong when opened from disk.

/** @param {string} why */
function giveUp(why) {
  const message = document.querySelector(".loading");
  if (message) message.textContent = `Offerlab cannot start. ${why} Any scenario in the address is untouched.`;
}

// After a panic the module cannot be trusted to draw anything, so this is plain DOM. The rest of the page stays, to be copied from.
/** @param {unknown} error */
function reportCrash(error) {
  if (!(error instanceof WebAssembly.RuntimeError) || document.querySelector(".crash")) return;
  const banner = Object.assign(document.createElement("div"), { className: "crash notice", role: "alert" });
  const text = Object.assign(document.createElement("span"), {
    textContent:
      "Offerlab has stopped, because of a fault of its own or for want of memory. Reloading brings back your text. " +
      "If it stops again, start afresh: your edits are under File, Saved and recent.",
  });
  const reload = Object.assign(document.createElement("button"), { textContent: "Reload", onclick: () => location.reload() });
  const afresh = Object.assign(document.createElement("a"), { textContent: "Start afresh", href: "./", target: "_blank" });
  banner.append(text, reload, afresh);
  document.body.append(banner);
}

addEventListener("error", ({ error }) => reportCrash(error));
addEventListener("unhandledrejection", ({ reason }) => reportCrash(reason));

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
    reportCrash(error);
    const advice = error instanceof WebAssembly.CompileError ? "The browser may be too old: it needs WebAssembly with SIMD." : "Check the connection, and reload.";
    giveUp(`Its WebAssembly did not load (${String(error)}). ${advice}`);
  });
}
