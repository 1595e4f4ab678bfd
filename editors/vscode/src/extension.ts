import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { findProgram } from "./program";
import { Ranking, RiskiestMethods } from "./riskiest";
import { Server } from "./server";
import { FileStatus, StatusItem } from "./status";

const HOW_TO_INSTALL = "Run `uv tool install .` in a clone of bugcast, then put it on PATH or set bugcast.path.";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("bugcast");
  const status = new StatusItem();
  const riskiest = new RiskiestMethods(askForRanking);
  const refresh = () => riskiest.refresh();

  // A restart waits for the one before it, but never for a program to answer.
  let restarting = Promise.resolve();
  const restart = () => {
    restarting = restarting.then(() => replaceServer(output, status, refresh));
    return restarting;
  };

  const javaFiles = vscode.workspace.createFileSystemWatcher("**/*.java");
  context.subscriptions.push(
    output,
    status,
    riskiest,
    javaFiles,
    javaFiles.onDidCreate(refresh),
    javaFiles.onDidChange(refresh),
    javaFiles.onDidDelete(refresh),
    vscode.commands.registerCommand("bugcast.restart", restart),
    vscode.commands.registerCommand("bugcast.refresh", refresh),
    vscode.workspace.onDidSaveTextDocument((document) => document.languageId === "java" && refresh()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => (server ? refresh() : restart())),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("bugcast.path") && restart()),
  );
  await restart();
  await vscode.commands.executeCommand("setContext", "bugcast.active", true);
}

export async function deactivate(): Promise<void> {
  const old = server;
  server = undefined;
  await old?.stop();
}

async function askForRanking(token: vscode.CancellationToken): Promise<Ranking | undefined> {
  const asked = server;
  if (!asked || !(await asked.started)) {
    return undefined;
  }
  return asked.client.sendRequest<Ranking>("bugcast/ranking", {}, token);
}

async function replaceServer(output: vscode.OutputChannel, status: StatusItem, refresh: () => void): Promise<void> {
  await deactivate();
  status.reset(undefined);
  refresh();
  const wanted = vscode.workspace.getConfiguration("bugcast").get<string>("path") || "bugcast";
  const program = await findProgram(wanted);
  if (!program) {
    showProblem(status, `could not find ${wanted}. ${HOW_TO_INSTALL}`);
    return;
  }
  const newServer = new Server(program, output);
  server = newServer;
  newServer.client.onNotification("bugcast/status", (update: FileStatus) => status.update(update));
  newServer.client.onNotification("bugcast/rankingChanged", refresh);
  newServer.client.onDidChangeState(({ newState }) => newState !== State.Starting && refresh());
  newServer.started.catch((error: Error) => {
    if (server === newServer) {
      void deactivate();
      showProblem(status, `${program} did not start: ${error.message}. Check the setting bugcast.path.`);
    }
  });
}

function showProblem(status: StatusItem, problem: string): void {
  status.reset(problem);
  void vscode.window
    .showWarningMessage(`bugcast: ${problem}`, "Settings")
    .then((choice) => choice && vscode.commands.executeCommand("workbench.action.openSettings", "bugcast.path"));
}
