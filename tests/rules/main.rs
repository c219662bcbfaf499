//! The packed board against known counts, worked examples and a plain implementation.

mod examples;
mod perft;
mod plain;
mod properties;
