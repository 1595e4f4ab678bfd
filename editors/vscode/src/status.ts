import * as vscode from "vscode";

export interface FileStatus {
  uri: string;
  band: string | null;
  indexing: boolean;
  auditing: boolean;
  text: string;
}

/** The band of the file in the active editor. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("bugcast", vscode.StatusBarAlignment.Right);
  private readonly files = new Map<string, FileStatus>();
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.show()),
    vscode.workspace.onDidCloseTextDocument((document) => this.files.delete(document.uri.toString())),
  ];
  private problem: string | undefined;

  reset(problem: string | undefined): void {
    this.problem = problem;
    this.files.clear();
    this.show();
  }

  update(status: FileStatus): void {
    this.files.set(status.uri, status);
    this.show();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private show(): void {
    const document = vscode.window.activeTextEditor?.document;
    const status = document && this.files.get(document.uri.toString());
    this.item.name = "bugcast";
    this.item.tooltip = this.problem ?? status?.text;
    this.item.command = this.problem ? "bugcast.restart" : "bugcast.riskiest.focus";
    if (this.problem && document?.languageId === "java") {
      this.item.text = "$(warning) bugcast";
    } else if (status?.indexing && !status.auditing) {
      this.item.text = "$(sync~spin) bugcast: indexing";
    } else if (status) {
      const icon = status.auditing ? "$(sync~spin)" : "$(flame)";
      this.item.text = `${icon} bugcast: ${status.band ? `${status.band} risk` : "not scored"}`;
    } else {
      this.item.hide();
      return;
    }
    this.item.show();
  }
}
