// The types that only the package's own files and the board use.

/** What a Thread needs of a browser's worker. Node's has `ref` and `unref` too. */
export interface WebWorker {
  onmessage: ((event: any) => unknown) | null;
  onerror: ((event: any) => unknown) | null;
  postMessage(message: unknown): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

export interface ThreadOptions {
  signal?: AbortSignal;
  onNews?: (news: any) => void;
}

/** A call of a method of `Engine` in src/engine.rs. */
export interface Job {
  method: string;
  args: unknown[];
  onNews?: (news: any) => void;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/** What differs between Node and a browser. */
export interface Platform {
  read(file: URL): Promise<Uint8Array<ArrayBuffer>>;
  startWorker(): WebWorker;
}

/** As src/game.rs takes it. */
export interface GameData {
  rules: string;
  start: string;
  moves: string;
  tags: string[];
}
