// Tells a browser that lacks a feature of the page so, in both languages. It must
// run where nothing else does, so it is a classic script in ES5 that needs no other
// file. docs/hosting.md says how the features and versions were chosen.
// biome-ignore-all lint/complexity/useArrowFunction lint/complexity/useOptionalChain lint/style/useTemplate lint/correctness/noInnerDeclarations: not in ES5
addEventListener("DOMContentLoaded", function () {
  /** @param {string} value */
  function isColor(value) {
    return "CSS" in window && CSS.supports("color", value);
  }

  /** @type {Record<string, boolean>} */
  var features = {
    WebAssembly: "WebAssembly" in window,
    popover: "showPopover" in HTMLElement.prototype,
    "light-dark()": isColor("light-dark(red, blue)"),
    "oklch(from …)": isColor("oklch(from red l c calc(h + 6))"),
  };
  var missing = Object.keys(features).filter(function (name) {
    return !features[name];
  });
  if (!missing.length) return;

  /** @param {Element} parent @param {string} tag @param {string} style @param {string} text */
  function add(parent, tag, style, text) {
    var element = parent.appendChild(document.createElement(tag));
    element.style.cssText = style;
    element.textContent = text;
    return element;
  }

  var oldest = "Chrome 123, Edge 123, Firefox 128, Safari 18";
  var english = "This browser is too old for the playground, or has a feature turned off. Use one of these, or newer:";
  var chinese = "此浏览器版本太旧，或关闭了某项功能，页面无法正常运行。请使用以下浏览器或其更新版本：";
  var cover = "position: fixed; top: 0; right: 0; bottom: 0; left: 0; z-index: 1000; overflow: auto; padding: 10%;";
  var notice = add(document.body, "div", cover + "background: white; color: black; font: 18px/1.5 sans-serif", "");
  var spaced = "margin: 0 0 1em;";
  notice.id = "old-browser";
  notice.setAttribute("role", "alert");
  add(notice, "p", spaced, english).lang = "en";
  add(notice, "p", spaced, chinese).lang = "zh-Hans";
  add(notice, "p", spaced + "font-weight: bold", oldest);
  add(notice, "p", spaced, "Missing / 缺少: " + missing.join(", "));
  var button = "padding: 0.4em 1em; border: 1px solid; background: white; color: black; font: inherit";
  add(notice, "button", button, "Try anyway / 仍然尝试").onclick = function () {
    document.body.removeChild(notice);
  };
});
