// The build writes this module. Each address is spelt out in it, so that a bundler finds the file.

export const MODULE: URL;
export const BOOK: URL;
/** Those beyond the module's own, smallest first. */
export const TABLES: URL[];
