//! Bonduc as WebAssembly, for the package in `js/`, whose `bindings.d.ts` declares what is here.
//! This crate only converts types, and answers in JSON: the game lives in `bonduc`.

mod engine;
mod game;
