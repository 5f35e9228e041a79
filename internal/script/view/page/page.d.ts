// The types that the scripts of a view share. They are only checked, never served.

interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

interface HostContext {
  theme?: string;
  styles?: { variables?: Record<string, string | undefined> };
}

interface Helper {
  arguments: Record<string, unknown>;
  connect(): Promise<void>;
  onResult(listener: (value: unknown, result: ToolResult) => void): void;
  onError(listener: (message: string) => void): void;
  call(name: string, args?: Record<string, unknown>): Promise<unknown>;
  request(method: string, params?: object): Promise<unknown>;
}

declare const mcp: Helper;

interface Table {
  columns: Column[];
  rows: unknown[][];
  /** The result's other members, as text. */
  notes: string[];
}

interface Column {
  name: string;
  /** Each row's number, NaN for a blank. Null unless the column has only numbers. */
  numbers: number[] | null;
}

interface ViewOptions {
  columns?: string[];
  x?: string;
  y?: string[];
  kind?: "bar" | "line";
}
