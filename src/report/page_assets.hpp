// The style sheet and the script that every page carries.
#pragma once

#include <string_view>

namespace emmsp::report {

inline constexpr std::string_view light_theme = R"(color-scheme: light;
--page: #f5f6f8; --card: #fff; --text: #1b2330; --soft: #5b6575; --edge: #e2e5ea; --ink: #364152;
--c0: #2563eb; --c1: #e0690b; --c2: #0d9467; --c3: #b83fc4; --c4: #c29200; --c5: #0a9bb8;
--c6: #d6334c; --c7: #7c6f5a;)";

inline constexpr std::string_view dark_theme = R"(color-scheme: dark;
--page: #0f131a; --card: #181e28; --text: #e6eaf0; --soft: #9aa5b5; --edge: #2a3341; --ink: #c5cedb;
--c0: #63a0ff; --c1: #ff9d4d; --c2: #3dd19b; --c3: #e088ec; --c4: #edcb4a; --c5: #4fd0e8;
--c6: #ff7488; --c7: #bfb195;)";

inline constexpr std::string_view style_sheet = R"(
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", Arial, sans-serif }
main { max-width: 1040px; margin: 0 auto; padding: 26px 20px 60px; overflow-wrap: anywhere }
header { display: flex; justify-content: space-between; align-items: start; gap: 16px }
h1 { margin: 0; font-size: 26px; line-height: 1.25; letter-spacing: -.01em }
h2 { margin: 34px 0 10px; font-size: 19px }
h3 { margin: 28px 0 6px; font-size: 17px }
figure h3 { margin: 0; font-size: 15px }
.lead { margin: 16px 0; font-size: 18px }
details { margin: 12px 0 }
summary { color: var(--c0); cursor: pointer }
header p, figcaption p { margin: 2px 0 0; color: var(--soft) }
figcaption p, .legend, .unit { font-size: 13px }
button { flex: none; padding: 5px 12px; color: var(--soft); font: inherit; font-size: 13px;
  cursor: pointer }
button, figure, .highlights div, .facts, .table, ul, #tip { background: var(--card);
  border: 1px solid var(--edge); border-radius: 10px }
figure, .facts, ul { margin: 14px 0; padding: 14px 18px }
ul { padding-left: 36px }
.highlights { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0 }
.highlights div { flex: 1 1 140px; padding: 9px 8px 9px 18px }
dt { color: var(--soft) }
dd { margin: 0 }
.highlights dt, .highlights dd + dd { color: var(--soft); font-size: 13px }
.highlights dt + dd { font-size: 22px; font-weight: 600 }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: 3px 28px; font-size: 14px }
.table { margin: 14px 0; overflow: auto }
details .table { max-height: 480px }
td:not(.n) { min-width: 7em }
table { width: 100%; border-collapse: collapse; font-size: 14px; overflow-wrap: normal }
th, td { padding: 6px 18px; text-align: left }
th { position: sticky; top: 0; background: var(--card); color: var(--soft); font-weight: 600 }
td { border-top: 1px solid var(--edge); font-variant-numeric: tabular-nums }
.n { text-align: right }
td.n { white-space: nowrap }
.c0 { color: var(--c0) } .c1 { color: var(--c1) } .c2 { color: var(--c2) } .c3 { color: var(--c3) }
.c4 { color: var(--c4) } .c5 { color: var(--c5) } .c6 { color: var(--c6) } .c7 { color: var(--c7) }
.ink { color: var(--ink) }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 8px 0 4px }
.legend i { display: inline-block; width: 16px; height: 10px; margin-right: 6px;
  vertical-align: middle; border-radius: 2px; background: currentColor }
.legend .line, .legend .rule { height: 3px }
.legend .dashed, .legend .rule { background: repeating-linear-gradient(90deg, currentColor 0 4px,
  transparent 0 6px) }
.legend .dots { width: 10px; border-radius: 50% }
.legend .band { opacity: .36 }
.legend .outer { opacity: .18 }
.unit { margin: 6px 0; color: var(--soft) }
.plot { margin-right: 10px }
svg { display: block; width: 100%; overflow: visible }
text { fill: var(--soft); font-size: 12px; pointer-events: none }
text.name { fill: var(--text); font-size: 13px }
text.after { transform: translateX(5px) }
text.tag { fill: currentColor; font-weight: 600 }
.narrow { display: none }
.middle { text-anchor: middle }
.end { text-anchor: end }
path { fill: none; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round;
  vector-effect: non-scaling-stroke }
path.grid { stroke: var(--edge) }
path.axis { stroke: var(--soft); stroke-opacity: .6 }
path.line { stroke-width: 2 }
path.thin { stroke-width: 1.1; stroke-opacity: .85 }
path.thin.ink { stroke-opacity: .5 }
path.dashed, path.rule { stroke-dasharray: 4 5 }
path.rule.ink { stroke-opacity: .55 }
path.marks { stroke-width: 6 }
path.dots { stroke-width: 11 }
path.band { fill: currentColor; fill-opacity: .18; stroke-opacity: .18 }
path.span { fill: currentColor; fill-opacity: .3; stroke-width: 2 }
path.mark { fill: currentColor; fill-opacity: .13; stroke: none }
path.bar { fill: currentColor; stroke: none }
path.sheer { fill-opacity: .6 }
.hover rect { fill: var(--soft); opacity: 0 }
.hover rect:hover { opacity: .18 }
#tip { position: fixed; padding: 7px 11px; font-size: 13px; white-space: pre; pointer-events: none;
  box-shadow: 0 4px 16px #0003 }
#tip::first-line { font-weight: 600 }
@media (max-width: 779px) {
  main { padding: 16px 10px 40px }
  h1 { font-size: 22px }
  .lead { font-size: 16px }
  figure, .facts, .highlights div { padding: 10px 12px }
  .facts { grid-template-columns: 2fr 3fr; column-gap: 12px }
  th, td { padding: 6px 8px; font-size: 13px }
  path.line:not(.thin) { stroke-width: 1.5 }
  .wide { display: none }
  .narrow { display: inline }
}
@media print { button { display: none } figure { break-inside: avoid } details .table { max-height: none } }
)";

/// Without it the theme follows the system, and the browser shows the hover texts more slowly.
inline constexpr std::string_view page_script = R"(
const root = document.documentElement, tip = document.getElementById("tip");
const toggle = document.getElementById("theme");
toggle.hidden = false;
toggle.addEventListener("click", () => {
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
});
document.addEventListener("pointermove", ({target, clientX, clientY}) => {
  tip.hidden = !target.matches?.(".hover rect");
  if (tip.hidden) return;
  target.dataset.tip ??= target.removeChild(target.firstChild).textContent;
  tip.textContent = target.dataset.tip;
  const fits = clientX + tip.offsetWidth + 30 < innerWidth;
  tip.style.left = Math.max(0, fits ? clientX + 16 : clientX - tip.offsetWidth - 16) + "px";
  tip.style.top = Math.min(clientY + 16, innerHeight - tip.offsetHeight - 8) + "px";
});
)";

}  // namespace emmsp::report
