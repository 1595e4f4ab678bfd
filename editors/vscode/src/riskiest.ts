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
const PAUSE_MS = 500;

/** VS Code asks for a tree's children only while its view is open, so a closed view costs nothing. */
export class RiskiestMethods implements vscode.TreeDataProvider<Method>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("bugcast.riskiest", { treeDataProvider: this });
  private timer: NodeJS.Timeout | undefined;
  private asking = new vscode.CancellationTokenSource();
  private readonly visibility = this.view.onDidChangeVisibility(({ visible }) => visible || this.cancel());

  constructor(private readonly rank: (token: vscode.CancellationToken) => Promise<Ranking | undefined>) {}

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.changed.fire(), PAUSE_MS);
  }

  async getChildren(parent?: Method): Promise<Method[]> {
    if (parent) {
      return [];
    }
    const token = this.asking.token;
    let ranking: Ranking;
    try {
      ranking = (await this.rank(token)) ?? { items: [], notes: ["The bugcast server is not running."] };
    } catch (error) {
      ranking = { items: [], notes: [`The bugcast server did not answer: ${error}`] };
    }
    if (token.isCancellationRequested) {
      this.refresh(); // VS Code holds this back until the view is open again.
      return [];
    }
    this.view.message = ranking.notes.join(" ");
    return ranking.items;
  }

  getTreeItem(method: Method): vscode.TreeItem {
    // The band comes first, as a narrow view cuts off the end of a row.
    const item = new vscode.TreeItem(`${method.band}: ${method.name}`);
    const selection = new vscode.Range(method.start_line - 1, 0, method.start_line - 1, 0);
    item.description = `${(method.risk_per_loc * 1000).toFixed(1)} per 1k lines`;
    item.tooltip = [`${method.path}:${method.start_line}`, ...method.reasons].join("\n");
    item.accessibilityInformation = { label: `${item.label}, ${item.tooltip}` }; // Else only the tooltip is read out.
    item.iconPath = new vscode.ThemeIcon("circle-filled", new vscode.ThemeColor(COLOURS[method.band]));
    item.command = { command: "vscode.open", title: "Open", arguments: [vscode.Uri.parse(method.uri), { selection }] };
    return item;
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.visibility, this.view, this.changed, this.asking).dispose();
  }

  private cancel(): void {
    this.asking.cancel();
    this.asking = new vscode.CancellationTokenSource();
  }
}
