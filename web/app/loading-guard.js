// Starts the app, or says why it can't start. It is a plain script in the JavaScript of 2009, so
// that a browser which is too old for the rest still runs it.

(function () {
  var TOO_OLD =
    "This browser is too old for the board. It needs Safari 16, Chrome 106, Samsung Internet 20, " +
    "Firefox 110, or a later one.";
  var panel = /** @type {HTMLElement} */ (document.getElementById("loading"));
  var button = panel.getElementsByTagName("button")[0];

  function stop(/** @type {string} */ words, /** @type {boolean} */ canRetry) {
    panel.getElementsByTagName("p")[0].textContent = words;
    panel.getElementsByTagName("progress")[0].hidden = true;
    button.hidden = !canRetry;
  }

  // Of all that the board uses, container queries came last in each of those browsers.
  if (!window.CSS || !CSS.supports("container-type", "inline-size")) return stop(TOO_OLD, false);

  button.onclick = function () {
    location.reload();
  };
  addEventListener("error", function (event) {
    stop("The board could not start: " + event.message, true);
  });
  var script = document.createElement("script");
  script.type = "module";
  script.src = "main.js";
  script.onerror = function () {
    stop("The board could not be downloaded. Check your connection.", true);
  };
  document.head.appendChild(script);
})();
