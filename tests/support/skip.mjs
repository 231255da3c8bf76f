// Lets a node test be skipped where a program is missing, by the rule of .ci/skip.
import { execFileSync, spawnSync } from "node:child_process";

/**
 * The options of a test that runs a program. With CI=true, it throws if the program is missing.
 * @param {string} program
 * @returns {{ skip: boolean }}
 */
export function needs(program) {
  const skip = spawnSync("sh", ["-c", 'command -v "$0"', program]).status !== 0;
  if (skip) execFileSync("sh", [".ci/skip", "a test", `there is no ${program}`], { stdio: "inherit" });
  return { skip };
}
