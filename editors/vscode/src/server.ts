import { ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { CloseAction, ErrorHandler, LanguageClient } from "vscode-languageclient/node";

const SECONDS_TO_ANSWER = 30;

/** The extension reports a failed start itself, so the library's own pop-ups about it are turned off. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown, showNotification: boolean | "force" = true): void {
    super.error(message, data, this.isRunning() && showNotification);
  }
}

/** One run of `bugcast server`. The client library cannot stop a program that has not answered yet, so we own it. */
export class Server {
  readonly client: LanguageClient;
  /** This is true once the server has answered, and false if it was stopped first. It is rejected if it failed. */
  readonly started: Promise<boolean>;
  private process: ChildProcess | undefined;
  private hasAnswered = false;
  private isStopped = false;
  private abandonStart = () => {};

  constructor(
    private readonly program: string,
    outputChannel: vscode.OutputChannel,
  ) {
    const errorHandler: ErrorHandler = {
      error: (...details) => usualHandler.error(...details),
      closed: () => {
        const hasCrashed = this.hasAnswered && !this.isStopped;
        return hasCrashed ? usualHandler.closed() : { action: CloseAction.DoNotRestart, handled: true };
      },
    };
    this.client = new QuietClient("bugcast", "bugcast", () => this.spawn(), {
      documentSelector: [{ scheme: "file", language: "java" }],
      diagnosticCollectionName: "bugcast",
      initializationOptions: () => vscode.workspace.getConfiguration("bugcast"),
      initializationFailedHandler: () => false,
      synchronize: { configurationSection: "bugcast" },
      errorHandler,
      outputChannel,
    });
    const usualHandler = this.client.createDefaultErrorHandler();
    this.started = this.start();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.abandonStart();
    await this.client.dispose().catch(() => undefined);
    this.process?.kill("SIGKILL");
  }

  private start(): Promise<boolean> {
    let timer: NodeJS.Timeout;
    return new Promise<boolean>((resolve, reject) => {
      this.abandonStart = () => resolve(false);
      timer = setTimeout(() => reject(new Error(`no answer in ${SECONDS_TO_ANSWER} s`)), SECONDS_TO_ANSWER * 1000);
      this.client.start().then(() => {
        this.hasAnswered = true;
        resolve(true);
      }, reject);
    }).finally(() => clearTimeout(timer));
  }

  private async spawn(): Promise<ChildProcess> {
    const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri.fsPath) ?? [];
    this.process = spawn(this.program, ["server"], { cwd: folders.find(existsSync), windowsHide: true });
    await once(this.process, "spawn");
    return this.process;
  }
}
