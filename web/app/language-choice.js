// Chooses the language before the rest starts: by the address's ?lang, the setting, or the browser.
// Like loading-guard.js, it is a plain script that any browser runs.

(function () {
  /** Each but English has a file in languages/. @type {Record<string, string>} */
  var NAMES = { en: "English", es: "Español", fr: "Français", pt: "Português" };
  var wishes = [(/[?&]lang=(\w+)/.exec(location.search) || [])[1]];
  try {
    wishes.push(JSON.parse(localStorage.getItem("bonduc:settings") || "").value.language);
  } catch (nothingIsStored) {
    void nothingIsStored;
  }
  var codes = wishes.concat(navigator.languages || navigator.language, "en").map(function (tag) {
    return String(tag).split("-")[0].toLowerCase();
  });
  var code = codes.filter(Object.prototype.hasOwnProperty, NAMES)[0];
  window.bonducLanguage = { code: code, names: NAMES };
})();
