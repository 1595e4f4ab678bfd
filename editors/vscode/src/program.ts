import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

const HOME = /^(?:~|\$\{userHome\})(?=$|[\\/])/;
const WORKSPACE_FOLDER = /^\$\{workspaceFolder(?::([^}]+))?\}/;

/** Return the full path of the program that the setting `bugcast.path` names, if there is such a program. */
export async function findProgram(setting: string): Promise<string | undefined> {
  for (const candidate of candidates(setting)) {
    const program = await which(candidate, { nothrow: true }); // On Windows this adds `.exe`.
    if (program) {
      return program;
    }
  }
  return undefined;
}

/** VS Code expands no variable in an extension's settings, and does not run the extension in the workspace's folder. */
function candidates(setting: string): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (HOME.test(setting)) {
    return [path.join(os.homedir(), setting.replace(HOME, ""))];
  }
  const variable = WORKSPACE_FOLDER.exec(setting);
  if (variable) {
    const [whole, name] = variable;
    const named = folders.filter((folder) => !name || folder.name === name);
    return named.map((folder) => path.join(folder.uri.fsPath, setting.slice(whole.length)));
  }
  const isBareName = path.basename(setting) === setting;
  if (isBareName || path.isAbsolute(setting)) {
    return [setting];
  }
  return folders.map((folder) => path.resolve(folder.uri.fsPath, setting));
}
