import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import which from "which";
import { Ranking, RiskiestMethods } from "./riskiest";
import { FileStatus, StatusItem } from "./status";

const HOW_TO_INSTALL = "Run `pip install .` in a clone of bugcast, then put it on PATH or set bugcast.path.";

let client: LanguageClient | undefined;
let starting = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const status = new StatusItem();
  const riskiest = new RiskiestMethods(async () => {
    await starting;
    return client?.sendRequest<Ranking>("workspace/executeCommand", { command: "bugcast.ranking" });
  });
  const restart = () => {
    starting = starting.then(() => start(status));
    riskiest.refresh();
    return starting;
  };
  context.subscriptions.push(
    status,
    riskiest,
    vscode.commands.registerCommand("bugcast.restart", restart),
    vscode.commands.registerCommand("bugcast.refresh", () => riskiest.refresh()),
    vscode.workspace.onDidSaveTextDocument((document) => document.languageId === "java" && riskiest.refresh()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => riskiest.refresh()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("bugcast.path") && restart()),
    status.onDidIndex(() => riskiest.refresh()),
  );
  await vscode.commands.executeCommand("setContext", "bugcast.active", true);
  await restart();
}

export async function deactivate(): Promise<void> {
  await client?.stop().catch(() => undefined);
  client = undefined;
}

async function start(status: StatusItem): Promise<void> {
  await deactivate();
  const wanted = vscode.workspace.getConfiguration("bugcast").get<string>("path") || "bugcast";
  const command = await which(wanted, { nothrow: true });
  status.reset(command ? undefined : `Could not find ${wanted}. ${HOW_TO_INSTALL}`);
  if (!command) {
    void vscode.window.showWarningMessage(`bugcast: could not find ${wanted}. ${HOW_TO_INSTALL}`, "Settings").then(
      (choice) => choice && vscode.commands.executeCommand("workbench.action.openSettings", "bugcast.path"),
    );
    return;
  }
  const started = new LanguageClient(
    "bugcast",
    "bugcast",
    { command, args: ["server"] },
    {
      documentSelector: [{ scheme: "file", language: "java" }],
      diagnosticCollectionName: "bugcast",
      initializationOptions: () => vscode.workspace.getConfiguration("bugcast"),
      synchronize: { configurationSection: "bugcast" },
    },
  );
  started.onNotification("bugcast/status", (update: FileStatus) => status.update(update));
  try {
    await started.start();
    client = started;
  } catch (error) {
    status.reset(`${command} did not start: ${error}`); // the client has shown its own message
  }
}
