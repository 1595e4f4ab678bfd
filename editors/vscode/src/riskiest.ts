import * as vscode from "vscode";

interface Method {
  uri: string;
  path: string;
  name: string;
  start_line: number;
  risk_per_loc: number;
  band: "high" | "medium" | "low";
  reasons: string[];
}

export interface Ranking {
  items: Method[];
  notes: string[];
}

const COLOURS = { high: "charts.red", medium: "charts.yellow", low: "charts.green" };
const PAUSE_MS = 1000;

/** VS Code asks for a tree's children only while its view is open, so a closed view costs nothing. */
export class RiskiestMethods implements vscode.TreeDataProvider<Method>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("bugcast.riskiest", { treeDataProvider: this });
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly rank: () => Promise<Ranking | undefined>) {}

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.changed.fire(), PAUSE_MS);
  }

  async getChildren(parent?: Method): Promise<Method[]> {
    if (parent) {
      return [];
    }
    const ranking = await this.rank();
    this.view.message = ranking ? ranking.notes.join(" ") : "The bugcast server is not running.";
    return ranking?.items ?? [];
  }

  getTreeItem(method: Method): vscode.TreeItem {
    const item = new vscode.TreeItem(method.name);
    const selection = new vscode.Range(method.start_line - 1, 0, method.start_line - 1, 0);
    item.description = `${method.band}, ${(method.risk_per_loc * 1000).toFixed(1)} per 1k lines`;
    item.tooltip = [`${method.path}:${method.start_line}`, ...method.reasons].join("\n");
    item.iconPath = new vscode.ThemeIcon("circle-filled", new vscode.ThemeColor(COLOURS[method.band]));
    item.command = { command: "vscode.open", title: "Open", arguments: [vscode.Uri.parse(method.uri), { selection }] };
    return item;
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.view, this.changed).dispose();
  }
}
