//! Table files as docs/table-format.md lays them out, written without the program's help.

#![allow(dead_code, reason = "each test crate uses a part")]

use crate::home::reseal;

pub const BLOCK: usize = 16_384;

/// What a file of format 2 has between its header and its checksums.
pub fn contents(file: &[u8]) -> &[u8] {
    let body = &file[64..];
    &body[..body.len() - 4 * body.len().div_ceil(BLOCK + 4)]
}

pub fn table_file(version: u8, contents: &[u8]) -> Vec<u8> {
    let mut file = b"BONDUC\r\nTABL".to_vec();
    file.push(version);
    file.resize(64, 0);
    file.extend(contents);
    if version == 2 {
        file.extend(contents.chunks(BLOCK).flat_map(|block| crc32fast::hash(block).to_le_bytes()));
    }
    let body_bytes = file.len() as u64 - 64;
    file[16..24].copy_from_slice(&body_bytes.to_le_bytes());
    reseal(&mut file);
    file
}

pub fn as_format_1(file: &[u8]) -> Vec<u8> {
    table_file(1, contents(file))
}
