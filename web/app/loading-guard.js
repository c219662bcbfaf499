// Fetches the language and starts the app, or says why it can't start. It is a plain script in the
// JavaScript of 2009, so that a browser which is too old for the rest still runs it.

(function () {
  var language = /** @type {Language} */ (window.bonducLanguage);
  var panel = /** @type {HTMLElement} */ (document.getElementById("loading"));
  var words = panel.getElementsByTagName("p")[0];
  var bar = panel.getElementsByTagName("progress")[0];
  var button = panel.getElementsByTagName("button")[0];

  function t(/** @type {string} */ message) {
    return (language.file && language.file.app[message]) || message;
  }

  function stop(/** @type {string} */ why, /** @type {boolean} */ canRetry) {
    words.textContent = why;
    bar.hidden = true;
    button.hidden = !canRetry;
  }

  function start() {
    words.textContent = t("Loading the board…");
    bar.setAttribute("aria-label", t("Loading"));
    button.textContent = t("Try again");
    // Of all that the board uses, container queries came last in each of those browsers.
    if (!window.CSS || !CSS.supports("container-type", "inline-size")) {
      var tooOld = t(
        "This browser is too old for the board. It needs Safari 16, Chrome 106, Samsung Internet 20, Firefox 110, or a later one."
      );
      return stop(tooOld, false);
    }
    button.onclick = function () {
      location.reload();
    };
    addEventListener("error", function (event) {
      stop(t("The board could not start:") + " " + event.message, true);
    });
    var script = document.createElement("script");
    script.type = "module";
    script.src = "main.js";
    script.onerror = function () {
      stop(t("The board could not be downloaded. Check your connection."), true);
    };
    document.head.appendChild(script);
  }

  if (language.code === "en") return start();
  var request = new XMLHttpRequest();
  request.open("GET", "languages/" + language.code + ".json");
  request.responseType = "json";
  // If the file doesn't come, English is better than no board.
  request.onloadend = function () {
    if (request.status === 200 && request.response) language.file = request.response;
    start();
  };
  request.send();
})();
