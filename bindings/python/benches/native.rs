//! The Rust side of speed.py: `native probe [FOLDER]` or `native evaluate`. It reads a batch from
//! stdin, and prints the seconds that a pass over it takes and the sum of the leads.

use std::{
    env,
    error::Error,
    hint::black_box,
    io::{self, Read},
    path::Path,
    time::Instant,
};

use bonduc::{Network, Position, Rules, Side, Tables};

fn main() -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let positions = bytes.as_chunks::<15>().0.iter().map(|&[pits @ .., south, north, mover]| {
        let mover = if mover == 0 { Side::South } else { Side::North };
        Position::new(pits, [south, north], mover, Rules::Abapa)
    });
    let positions = positions.collect::<Result<Vec<_>, _>>()?;

    if env::args().nth(1).is_some_and(|work| work == "evaluate") {
        let network = Network::built_in();
        time(|| positions.iter().map(|&at| black_box(network.evaluate(at)).lead).collect());
    } else {
        let open = |folder: String| Tables::open(Path::new(&folder), Rules::Abapa).0;
        let tables = env::args().nth(2).map_or_else(|| Tables::built_in(Rules::Abapa), open);
        let leads = |chunk| tables.final_leads(chunk).expect("the tables are sound");
        let as_float = |lead: Option<i32>| lead.map_or(f32::NAN, |it| it as f32);
        time(|| positions.chunks(4096).flat_map(leads).map(as_float).collect());
    }
    Ok(())
}

fn time(pass: impl Fn() -> Vec<f32>) {
    // The first pass maps the pages and checks them.
    black_box(pass());
    let start = Instant::now();
    let leads = black_box(pass());
    let seconds = start.elapsed().as_secs_f64();
    println!("{seconds} {}", leads.into_iter().map(f64::from).sum::<f64>());
}
