/** The dialog that builds larger endgame tables. A build goes on while the dialog is closed. */

import { find, findAs } from "#shared/dom.js";
import { control } from "../controls.js";
import { say, showingFault } from "../notices.js";
import { Latest, ask } from "../server.js";

const dialog = findAs(HTMLDialogElement, "#tables");
const size = findAs(HTMLSelectElement, "#tables select");
const progress = findAs(HTMLProgressElement, "#tables progress");
const start = findAs(HTMLButtonElement, "#build");
const stop = find("#stop-build");
const plans = new Latest();
const builds = new Latest();

async function showPlan() {
  start.disabled = true;
  find("#plan").textContent = "Checking the folder…";
  const signal = plans.renew();
  const [{ tablePieces }, plan] = await Promise.all([ask("about", null, signal), ask("plan", { pieces: Number(size.value) }, signal)]);
  find("#tables-now").textContent = `Whilter now has tables of up to ${tablePieces} pieces.`;
  const needs = `They take about ${plan.time} to build, with ${plan.memory} of memory, and ${plan.disk} of disk in ${plan.folder}.`;
  find("#plan").textContent = plan.complete ? `These tables are complete in ${plan.folder}.` : needs;
  start.disabled = plan.complete || plan.obstacle !== null;
  if (plan.obstacle) throw new Error(plan.obstacle);
}

/** @param {number | undefined} done The share, or nothing if no build is running. */
function showProgress(done) {
  const isBuilding = done !== undefined;
  progress.value = done ?? 0;
  progress.hidden = stop.hidden = !isBuilding;
  start.hidden = size.disabled = isBuilding;
  control("tables").textContent = isBuilding ? `Tables ${Math.floor(100 * done)}%` : "Tables";
}

/** @param {() => void} use */
async function build(use) {
  showProgress(0);
  try {
    await ask("build", { pieces: Number(size.value) }, builds.renew(), ({ done }) => showProgress(done));
  } finally {
    showProgress(undefined);
  }
  say(`The tables of up to ${size.value} pieces are built, and in use.`);
  use();
  await showPlan();
}

/** @param {() => void} use Is called when there are new tables. */
export function showTables(use) {
  const fault = find("#tables .fault");
  size.onchange = () => showingFault(fault, showPlan);
  start.onclick = async () => {
    await showingFault(fault, () => build(use));
    if (fault.textContent && !dialog.open) say(fault.textContent);
  };
  stop.onclick = () => {
    builds.renew();
    start.disabled = false;
    find("#plan").textContent = "Stopped. What is built is kept, and Build goes on from there.";
  };
  dialog.showModal();
  if (!size.disabled) void showingFault(fault, showPlan);
}
